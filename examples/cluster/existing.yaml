# What `kubectl get crds,validatingadmissionpolicies,...,namespaces -o yaml` might give, cut short.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {stage: production, pod-security.kubernetes.io/enforce: baseline}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  names: {kind: Queue, plural: queues}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [topic]
              properties:
                topic: {type: string, pattern: "^[a-z]+$"}
                least: {type: integer, default: 1}
                most: {type: integer, default: 5}
              x-kubernetes-validations:
                - {rule: self.least <= self.most, message: least must not be above most}
                - {rule: self.topic == oldSelf.topic, message: the topic cannot change}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-replicas}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}
  validations:
    - {expression: object.spec.replicas <= 5, message: at most 5 replicas}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-replicas}
spec:
  policyName: few-replicas
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {stage: production}}}
