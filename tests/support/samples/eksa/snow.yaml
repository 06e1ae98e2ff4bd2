apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata: {name: snow}
spec:
  kubernetesVersion: "1.33"
  datacenterRef: {kind: SnowDatacenterConfig, name: snow}
  clusterNetwork:
    cniConfig: {cilium: {}}
    pods: {cidrBlocks: [10.244.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
  controlPlaneConfiguration:
    count: 3
    endpoint: {host: 192.0.2.23}
    machineGroupRef: {kind: SnowMachineConfig, name: snow-nodes}
  workerNodeGroupConfigurations:
    - name: md-0
      count: 2
      machineGroupRef: {kind: SnowMachineConfig, name: snow-nodes}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: SnowDatacenterConfig
metadata: {name: snow}
spec:
  identityRef: {kind: Secret, name: snow-credentials}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: SnowMachineConfig
metadata: {name: snow-nodes}
spec:
  osFamily: ubuntu
  sshKeyName: ops
  devices: [192.0.2.3]
  network:
    directNetworkInterfaces:
      - {index: 1, primary: true, dhcp: false, vlanID: 0, ipPoolRef: {kind: SnowIPPool, name: snow}}
      - {index: 2, primary: false, dhcp: true}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: SnowIPPool
metadata: {name: snow}
spec:
  pools: [{ipStart: 192.0.2.100, ipEnd: 192.0.2.150, subnet: 192.0.2.0/24, gateway: 192.0.2.1}]
