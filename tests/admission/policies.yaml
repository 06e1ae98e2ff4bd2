# Each policy's name is also the label that turns it on for an object.
kind: List
apiVersion: v1
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: live, labels: {stage: live}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: lab}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: limits, namespace: live}, data: {most: "3"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: limits, namespace: lab}, data: {most: "1"}}
  - &policy
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: replicas}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints: &workloads
        resourceRules:
          - {apiGroups: [apps], apiVersions: ["*"], operations: ["*"], resources: [deployments, statefulsets]}
        excludeResourceRules:
          - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: ["*"], resourceNames: [exempt]}
      validations:
        - expression: object.spec.replicas <= int(params.data.most)
          messageExpression: "'at most ' + params.data.most"
  - <<: *policy
    metadata: {name: images}
    spec:
      matchConstraints: {<<: *workloads, namespaceSelector: {matchExpressions: [{key: stage, operator: In, values: [live]}]}}
      variables:
        - {name: containers, expression: object.spec.template.spec.containers}
        - {name: pinned, expression: "variables.containers.filter(c, c.imagePullPolicy != 'Always')"}
        - {name: unused, expression: object.nothing.here}
      validations: [{expression: size(variables.pinned) == size(variables.containers)}]
  - <<: *policy
    metadata: {name: memory}
    spec:
      matchConstraints: *workloads
      matchConditions: [{name: named, expression: "request.name != 'small' && request.operation == 'CREATE'"}]
      validations:
        - expression: >-
            object.spec.template.spec.containers.all(c, !has(c.resources.limits) ||
            quantity(c.resources.limits.memory).isLessThan(quantity('1Gi')))
  - <<: *policy
    metadata: {name: team}
    spec:
      matchConstraints: *workloads
      validations: [{expression: "object.metadata.annotations['team'] == namespaceObject.metadata.name"}]
  - <<: *policy
    metadata: {name: lenient}
    spec:
      failurePolicy: Ignore
      matchConstraints: *workloads
      validations: [{expression: "object.metadata.annotations['team'] != 'lab'"}]
  - <<: *policy
    metadata: {name: defaults}
    spec:
      matchConstraints: *workloads
      validations:
        - expression: object.spec.revisionHistoryLimit == 10 && object.spec.template.spec.dnsPolicy == 'ClusterFirst'
        - expression: "!has(object.spec.template.spec.hostNetwork)"
        - expression: "has(object.metadata.uid) && request.userInfo.username != ''"
