apiVersion: istio.alibabacloud.com/v1beta1
kind: ASMProxyConfig
metadata: {name: cart}
spec:
  selector: {matchLabels: {app: cart}}
  concurrency: {value: 2}
  includeInboundPorts: ""
  sidecarProxyResource: {limits: {cpu: 500m}}
  tracing: {sampling: 1.5, custom_tags: {lane: {header: {name: x-lane}}}}
---
apiVersion: istio.alibabacloud.com/v1
kind: ASMCredential
metadata: {name: shop}
spec: {type: tls, cert: public, key: s3cret}
---
apiVersion: istio.alibabacloud.com/v1
kind: ASMExtensionProvider
metadata: {name: login}
spec:
  envoyExtAuthzHttp:
    service: login.shop.svc.cluster.local
    port: 4180
    oidc: {clientID: shop, clientSecret: s3cret, replicas: 2}
---
apiVersion: istio.alibabacloud.com/v1
kind: ASMSecurityPolicy
metadata: {name: staff}
spec:
  oidcConfig:
    cookieSecret: s3cret
    workloadGroups:
      - {name: admin, requestSelector: [{path: /admin, port: "443"}]}
---
apiVersion: istio.alibabacloud.com/v1
kind: EnvoyFilterTemplate
metadata: {name: tweak}
spec:
  templates: [{istioVersion: "1.24", value: "configPatches: []"}]
---
apiVersion: istio.alibabacloud.com/v1
kind: EnvoyFilterTemplateBinding
metadata: {name: tweak}
spec:
  templateRef: {name: tweak, istioVersion: "1.24"}
  workloads: [{namespace: shop, name: cart, kind: Deployment, selector: {app: cart}}]
