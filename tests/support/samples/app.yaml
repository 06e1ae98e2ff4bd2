# A valid object of each kind that people write, with the fields that they commonly use.
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart}
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector:
    matchLabels: {app: cart}
    matchExpressions: [{key: tier, operator: In, values: [web]}]
  template:
    metadata:
      labels: {app: cart, tier: web}
    spec:
      serviceAccountName: cart
      nodeSelector: {pool: shop}
      securityContext: {fsGroup: 100, seccompProfile: {type: RuntimeDefault}}
      tolerations: [{key: slow, operator: Equal, value: "yes", effect: NoSchedule}]
      initContainers:
        - {name: migrate, image: cart:1, command: [migrate]}
      containers:
        - name: cart
          image: cart:1
          imagePullPolicy: IfNotPresent
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
            - {name: metrics, containerPort: 9090}
          env:
            - {name: MODE, value: fast}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: cart, key: password}}}
          envFrom: [{configMapRef: {name: cart}}]
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "1", memory: 256Mi}
          readinessProbe: {httpGet: {path: /ready, port: http}, periodSeconds: 5}
          livenessProbe: {tcpSocket: {port: 8080}, successThreshold: 1}
          securityContext: {runAsUser: 100, allowPrivilegeEscalation: false}
          volumeMounts:
            - {name: settings, mountPath: /etc/cart, subPath: cart.toml}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: settings, configMap: {name: cart, items: [{key: a, path: cart.toml}]}}
        - {name: scratch, emptyDir: {}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: stock}
spec:
  serviceName: stock
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: stock}}
  template:
    metadata: {labels: {app: stock}}
    spec:
      containers:
        - {name: stock, image: stock:1, volumeMounts: [{name: data, mountPath: /data}]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  selector: {matchLabels: {app: logs}}
  updateStrategy: {type: OnDelete}
  template:
    metadata: {labels: {app: logs}}
    spec:
      restartPolicy: Always
      containers: [{name: logs, image: logs:1}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: seed}
spec:
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers: [{name: seed, image: cart:1}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "0 3 * * 1-5"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: report, image: cart:1}]
---
apiVersion: v1
kind: Service
metadata: {name: cart}
spec:
  type: ClusterIP
  selector: {app: cart}
  ports:
    - {name: http, port: 80, targetPort: http}
    - {name: metrics, port: 9090, protocol: TCP}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: cart}
spec:
  ingressClassName: nginx
  tls: [{hosts: [shop.example.com], secretName: shop}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /cart, pathType: Prefix, backend: {service: {name: cart, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: cart}
spec:
  podSelector: {matchLabels: {app: cart}}
  policyTypes: [Ingress]
  ingress:
    - from: [{ipBlock: {cidr: 10.0.0.0/8}}, {namespaceSelector: {}}]
      ports: [{port: 8080, endPort: 8090, protocol: TCP}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 5Gi}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: cart}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
  minReplicas: 2
  maxReplicas: 5
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: cart}
spec:
  minAvailable: 50%
  selector: {matchLabels: {app: cart}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: cart}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: cart}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: cart}
subjects: [{kind: ServiceAccount, name: cart}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cart}
data: {a: "1"}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: shop}
spec:
  hard: {pods: "50"}
