# A CRD with every keyword, format and library of functions, and one object that it accepts.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations: [{rule: self.metadata.name.startsWith('t')}]
          properties:
            spec:
              type: object
              required: [mode]
              oneOf: [{required: [host]}, {required: [address]}]
              not: {required: [mac, id]}
              x-kubernetes-validations:
                - {rule: "self.mode != 'b' || self.count > 2", fieldPath: .count}
                - {rule: "self.?ratio.orValue(1.0) * 2.0 < 150.0"}
                - {rule: "!has(self.__namespace__) || self.__namespace__ != self.a__dash__b"}
                - {rule: "oldSelf.hasValue() || self.count != 7", optionalOldSelf: true}
              properties:
                mode: {type: string, enum: [a, b]}
                count: {type: integer, format: int32, default: 2, minimum: 0, exclusiveMinimum: true}
                ratio: {type: number, maximum: 100}
                namespace: {type: string, minLength: 1, maxLength: 5, pattern: "^\\pL*$"}
                a-b: {type: string, maxLength: 400}
                port:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations: [{rule: "type(self) == int ? self > 1 : self.endsWith('%')"}]
                host: {type: string, format: hostname}
                address: {type: string, format: ipv4}
                address6: {type: string, format: ipv6}
                range: {type: string, format: cidr}
                link: {type: string, format: uri}
                mail: {type: string, format: email}
                mac: {type: string, format: mac}
                id: {type: string, format: uuid}
                day: {type: string, format: date}
                blob: {type: string, format: byte, x-kubernetes-validations: [{rule: size(self) == 1}]}
                every:
                  {type: string, format: duration, x-kubernetes-validations: [{rule: "self >= duration('1m')"}]}
                since:
                  type: string
                  format: date-time
                  x-kubernetes-validations: [{rule: "self.getFullYear() == 2024"}]
                memory:
                  type: string
                  maxLength: 400
                  x-kubernetes-validations: [{rule: "quantity(self).add(1).isGreaterThan(quantity('1Ki'))"}]
                peer:
                  type: string
                  maxLength: 400
                  x-kubernetes-validations:
                    - rule: "isIP(self) ? !ip(self).isLoopback() : isCIDR(self) && cidr(self).containsIP('10.1.1.1')"
                page:
                  type: string
                  maxLength: 400
                  x-kubernetes-validations: [{rule: "isURL(self) && url(self).getPort() in ['', '443']"}]
                version:
                  type: string
                  maxLength: 400
                  x-kubernetes-validations:
                    - rule: "isSemver(self) ? semver(self).isLessThan(semver('1.10.0')) : self.find('[0-9]+') == '1'"
                steps:
                  type: array
                  maxItems: 3
                  minItems: 1
                  x-kubernetes-list-type: set
                  items: {type: integer, multipleOf: 1}
                  x-kubernetes-validations:
                    - rule: self.isSorted() && self.sum() < 200 && self.indexOf(7) < 1 && !sets.intersects(self, [0])
                routes:
                  type: array
                  maxItems: 9
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name, kind]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      kind: {type: string, default: plain}
                      note: {type: string, nullable: true}
                limits:
                  {type: object, maxProperties: 1, additionalProperties: {type: integer, anyOf: [{maximum: 1}, {minimum: 100}]}}
                free: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: example.com/v1
kind: Thing
metadata: {name: thing}
spec:
  mode: a
  host: a.example.com
  namespace: shop
  a-b: text
  ratio: 1
  port: 10%
  address6: "::1"
  range: 10.0.0.0/8
  link: https://example.com/a
  mail: a@example.com
  id: 123e4567-e89b-12d3-a456-426614174000
  day: "2024-02-29"
  blob: YQ==
  every: 2 hours
  since: "2024-01-01T00:00:00Z"
  memory: 1Gi
  peer: 10.0.0.0/8
  page: https://example.com
  version: 1.9.0
  steps: [1, 2]
  routes: [{name: a}, {name: a, kind: other}]
  limits: {a: 1}
  free: {any: [thing]}
