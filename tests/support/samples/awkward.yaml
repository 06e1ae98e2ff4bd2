# Everything here is accepted by kubectl, and most of it is stored differently from how it reads.
apiVersion: v1
kind: Namespace
metadata: {name: awkward, namespace: stray, creationTimestamp: null}
spec: {}
status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kilns.pottery.example.com
  annotations:
  labels: {}
spec:
  group: pottery.example.com
  names: {kind: Kiln, plural: kilns, shortNames: [], categories: [], singular: ""}
  scope: Namespaced
  preserveUnknownFields: false
  conversion: {strategy: None}
  versions:
    - name: v1
      served: true
      storage: true
      deprecated: false
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Cone, type: string, jsonPath: .spec.cone, priority: 0, description: ""}
      schema:
        openAPIV3Schema:
          type: object
          description: ""
          required: []
          properties:
            metadata: {type: object, properties: {}}
            spec:
              type: object
              nullable: false
              x-kubernetes-validations:
                - {rule: "!has(self.cone) || self.cone != '${x}'", message: ""}
              properties:
                cone: {type: string, default: "", minLength: 0, pattern: ""}
                match: {type: string, enum: [=, "!=", =~, 22:22, 2024-01-01]}
                lit: {type: boolean, default: false}
                shelves: {type: integer, minimum: 0.0, maximum: 1e3, exclusiveMinimum: false}
                serial: {type: integer, format: int64, maximum: 9223372036854775807}
                ratio: {type: number, minimum: 0.1, default: 0.5}
                tags: {type: array, default: [], uniqueItems: false, items: {type: string, format: ""}}
                extras: {type: object, default: {}, additionalProperties: {type: string, nullable: false}}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                open: {type: object, additionalProperties: true}
                note: {type: string, nullable: true, default: null}
                gas:
                  anyOf: [{type: integer}, {type: string}]
                  x-kubernetes-int-or-string: true
                steps:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      hold: {type: object, properties: {minutes: {type: integer}, unit: {type: string, default: m}}}
                      vent: {type: boolean}
status:
  acceptedNames: {kind: "", plural: ""}
  conditions: []
  storedVersions: []
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ServiceAccount
    metadata: {name: potter}
    automountServiceAccountToken: false
    imagePullSecrets: []
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: kilns}
    spec: {hard: {count/kilns.pottery.example.com: 1000}, scopes: []}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: filled-later}
    data: {}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: scripts
  labels: {empty: }
immutable: false
data:
  blank: ""
  nothing:
  9000: "default/kiln:8080"
  run.sh: |
    echo ${HOME} %{if} $${escaped}
    ---
binaryData:
  wrapped: |
    AAEC
    AwQF
---
apiVersion: v1
kind: Secret
metadata: {name: filled-later}
data: {}
---
apiVersion: v1
kind: Secret
metadata: {name: placeholder}
type: kubernetes.io/tls
data: {tls.crt: "", tls.key: ""}
---
apiVersion: v1
kind: Secret
metadata: {name: glaze}
type: Opaque
data: {recipe: Y2VsYWRvbi1yZWNpcGU=, bytes: //79, blank: ""}
stringData: {token: tenmoku-token, empty: ""}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "pottery:all"}
aggregationRule:
  clusterRoleSelectors: [{matchLabels: {pottery: "true"}}]
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "pottery:reader"}
rules:
  - {apiGroups: [""], resources: [pods], resourceNames: [], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "pottery:reader"}
roleRef: {apiGroup: "", kind: Role, name: "pottery:reader"}
subjects:
  - {apiGroup: "", kind: User, name: ada}
  - {apiGroup: "", kind: ServiceAccount, name: potter, namespace: awkward}
---
apiVersion: v1
kind: Service
metadata: {name: wheel}
spec:
  type: NodePort
  clusterIP: ""
  externalIPs: []
  publishNotReadyAddresses: false
  selector: {app: wheel}
  ports:
    - {name: http, port: 80, targetPort: 0, nodePort: 0}
    - {name: metrics, port: 9090, targetPort: metrics}
---
apiVersion: v1
kind: Service
metadata: {name: shelf}
spec:
  clusterIP: None
  ports: [{name: peer, port: 7000}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wheel
  annotations: {deployment.kubernetes.io/revision: "7"}
spec:
  replicas: 0
  minReadySeconds: 0
  revisionHistoryLimit: 0
  paused: false
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}
  selector: {matchLabels: &labels {app: wheel}, matchExpressions: []}
  template:
    metadata: {labels: *labels, annotations: {}, creationTimestamp: null}
    spec:
      serviceAccount: potter
      hostNetwork: false
      dnsPolicy: ""
      priorityClassName: ""
      terminationGracePeriodSeconds: 0
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/os: linux, node-role.example.com/kiln: }
      affinity: {}
      securityContext: {}
      tolerations: [{operator: Exists, key: "", effect: ""}]
      imagePullSecrets: [{name: ""}]
      initContainers:
      containers:
        - name: wheel
          image: example.com/wheel:1.0
          imagePullPolicy: ""
          args: []
          command: [spin, ""]
          stdin: false
          env:
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: EMPTY, value: ""}
            - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1000m}}}
            - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
          ports: [{containerPort: 80, hostPort: 0, protocol: ""}]
          resources:
            limits: {cpu: 1000m, memory: 1024Mi, ephemeral-storage: 1.5Gi}
            requests: {cpu: 0.5, memory: 1e6}
          securityContext: {runAsUser: 0, privileged: false, capabilities: {add: [], drop: [ALL]}}
          readinessProbe: {httpGet: {port: 80}, initialDelaySeconds: 0, timeoutSeconds: 0}
          livenessProbe: {grpc: {port: 81}}
          volumeMounts: [{name: scratch, mountPath: /scratch, readOnly: false, subPath: ""}]
        - {name: helper, image: example.com/helper, resources: {}}
      volumes:
        - {name: scripts, configMap: {name: scripts, optional: false}}
        - {name: scratch, emptyDir: {}}
        - {name: glaze, secret: {secretName: glaze, defaultMode: 0440}}
        - {name: host, hostPath: {path: /var/log}}
        - {name: memory, emptyDir: {medium: "", sizeLimit: 2048Mi}}
        - {name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: shelf}
spec:
  serviceName: shelf
  selector: {matchLabels: {app: shelf}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
  template:
    metadata: {labels: {app: shelf}}
    spec:
      containers: [{name: shelf, image: "example.com/shelf:1"}]
  volumeClaimTemplates:
    - metadata: {name: data, creationTimestamp: null}
      spec:
        storageClassName: ""
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 0.5Gi}}
      status: {}
---
apiVersion: batch/v1
kind: Job
metadata: {name: fire}
spec:
  backoffLimit: 0
  template:
    metadata: {labels: {app: fire}}
    spec:
      restartPolicy: Never
      containers: [{name: fire, image: "example.com/fire:1"}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sweep}
spec:
  schedule: 0 3 * * *
  suspend: false
  successfulJobsHistoryLimit: 0
  jobTemplate:
    metadata: {creationTimestamp: null}
    spec:
      ttlSecondsAfterFinished: 0
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: sweep, image: "example.com/sweep:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: once}
spec:
  tolerations: [{key: kiln, operator: Exists}]
  containers:
    - name: once
      image: example.com/once:1
      resources: {limits: {cpu: 1, memory: 64Mi}, requests: {cpu: 100m}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: wheel}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: wheel}
  maxReplicas: 3
  metrics:
    - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1024Mi}}}
  behavior: {scaleDown: {stabilizationWindowSeconds: 0}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: wheel}
spec: {maxUnavailable: 0, selector: {}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: open-in-closed-out}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  ingress: [{}, {from: [{namespaceSelector: {}}], ports: [{port: 80}]}]
  egress: []
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits}
spec:
  limits:
    - {type: Container, max: {cpu: 2000m, memory: 2Gi}, default: {cpu: 1}, defaultRequest: {cpu: 0.1}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: pottery}
value: 0
globalDefault: false
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: clay}
provisioner: example.com/clay
parameters: {}
allowVolumeExpansion: false
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: pottery, labels: {app: istiod}}
webhooks:
  - name: kilns.pottery.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    namespaceSelector: {}
    clientConfig: {caBundle: "", service: {name: wheel, namespace: awkward}}
    rules: [{apiGroups: [pottery.example.com], apiVersions: [v1], operations: [CREATE], resources: [kilns]}]
  - name: shelves.pottery.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {caBundle: b2xkLWNh, service: {name: wheel, namespace: awkward, port: 8443}}
    rules: []
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.heat.example.com}
spec:
  group: heat.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: false
