apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata: {name: nutanix}
spec:
  kubernetesVersion: "1.33"
  datacenterRef: {kind: NutanixDatacenterConfig, name: nutanix}
  clusterNetwork:
    cniConfig: {cilium: {}}
    pods: {cidrBlocks: [10.244.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
  controlPlaneConfiguration:
    count: 3
    endpoint: {host: 192.0.2.24}
    machineGroupRef: {kind: NutanixMachineConfig, name: nutanix-nodes}
  workerNodeGroupConfigurations:
    - name: md-0
      count: 2
      machineGroupRef: {kind: NutanixMachineConfig, name: nutanix-nodes}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: NutanixDatacenterConfig
metadata: {name: nutanix}
spec:
  endpoint: prism.example.com
  port: 9440
  insecure: false
  credentialRef: {kind: Secret, name: nutanix-credentials}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: NutanixMachineConfig
metadata: {name: nutanix-nodes}
spec:
  osFamily: ubuntu
  vcpuSockets: 2
  vcpusPerSocket: 1
  memorySize: 4096Mi
  systemDiskSize: 40Gi
  image: {type: name, name: ubuntu-1-33}
  cluster: {type: name, name: element}
  subnet: {type: name, name: kubernetes}
  users: [{name: ops, sshAuthorizedKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFDYWOCYXsx/YEGKrwzFq1h/QsJXCohAlanozKzQ9lRc]}]
