# Leans on what the webhooks default and respell, and has every kind of optional config.
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata: {name: vsphere}
spec:
  kubernetesVersion: "1.33"
  datacenterRef: {kind: VSphereDatacenterConfig, name: site}
  clusterNetwork:
    cni: cilium
    pods: {cidrBlocks: [10.244.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
  controlPlaneConfiguration:
    count: 2
    endpoint: {host: 192.0.2.21}
    machineGroupRef: {kind: VSphereMachineConfig, name: vsphere-nodes}
    certSans: []
    skipLoadBalancerDeployment: false
  externalEtcdConfiguration:
    count: 3
    machineGroupRef: {kind: VSphereMachineConfig, name: vsphere-nodes}
  workerNodeGroupConfigurations:
    - machineGroupRef: {kind: VSphereMachineConfig, name: vsphere-nodes}
      machineHealthCheck: {nodeStartupTimeout: 90s}
      kubeletConfiguration:
        apiVersion: kubelet.config.k8s.io/v1beta1
        kind: KubeletConfiguration
        maxPods: 60
        evictionHard: {memory.available: 200Mi}
    - name: burst
      autoscalingConfiguration: {minCount: 0, maxCount: 4}
      machineGroupRef: {kind: VSphereMachineConfig, name: vsphere-nodes}
      taints: []
      labels: {}
  registryMirrorConfiguration: {endpoint: mirror.example.com, authenticate: false}
  identityProviderRefs:
    - {kind: OIDCConfig, name: sso}
    - {kind: AWSIamConfig, name: iam}
  gitOpsRef: {kind: FluxConfig, name: flux}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereDatacenterConfig
metadata: {name: site}
spec: {server: vcenter.example.com, datacenter: site-a, network: kubernetes}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata: {name: vsphere-nodes}
spec:
  template: bottlerocket-1-33
  datastore: main
  resourcePool: compute
  memoryMiB: 1024
  users: [{name: ec2-user, sshAuthorizedKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFDYWOCYXsx/YEGKrwzFq1h/QsJXCohAlanozKzQ9lRc]}]
  hostOSConfiguration:
    ntpConfiguration: {servers: [time.example.com]}
    bottlerocketConfiguration:
      kubernetes: {shutdownGracePeriod: 1m, maxPods: 0}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: OIDCConfig
metadata: {name: sso}
spec:
  clientId: kubernetes
  issuerUrl: https://sso.example.com/realm
  requiredClaims: [{claim: team, value: ""}]
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: AWSIamConfig
metadata: {name: iam}
spec:
  awsRegion: eu-west-1
  backendMode: [CRD, EKSConfigMap]
  mapRoles: [{roleARN: "arn:aws:iam::111122223333:role/ops", username: ops, groups: []}]
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: FluxConfig
metadata: {name: flux}
spec:
  github: {owner: example, repository: fleet, personal: false}
