apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata: {name: cloudstack}
spec:
  kubernetesVersion: "1.33"
  datacenterRef: {kind: CloudStackDatacenterConfig, name: cloudstack}
  clusterNetwork:
    cniConfig: {cilium: {}}
    pods: {cidrBlocks: [10.244.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
  controlPlaneConfiguration:
    count: 3
    endpoint: {host: 192.0.2.25}
    machineGroupRef: {kind: CloudStackMachineConfig, name: cloudstack-nodes}
  workerNodeGroupConfigurations:
    - name: md-0
      count: 2
      machineGroupRef: {kind: CloudStackMachineConfig, name: cloudstack-nodes}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: CloudStackDatacenterConfig
metadata: {name: cloudstack}
spec:
  account: ops
  domain: root
  managementApiEndpoint: https://cloud.example.com/client/api
  zones: [{name: east, network: {name: kubernetes}}]
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: CloudStackMachineConfig
metadata: {name: cloudstack-nodes}
spec:
  template: {name: rhel-1-33}
  computeOffering: {name: large}
  affinityGroupIds: []
  symlinks: {/var/log/pods: /data/pods}
  users: [{name: ops, sshAuthorizedKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFDYWOCYXsx/YEGKrwzFq1h/QsJXCohAlanozKzQ9lRc]}]
