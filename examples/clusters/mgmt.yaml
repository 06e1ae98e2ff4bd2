# A management cluster on vSphere, as `eksctl anywhere create cluster` takes it.
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata:
  name: mgmt
spec:
  kubernetesVersion: "1.33"
  managementCluster:
    name: mgmt
  datacenterRef:
    kind: VSphereDatacenterConfig
    name: mgmt
  clusterNetwork:
    cniConfig:
      cilium: {}
    pods:
      cidrBlocks: [10.244.0.0/16]
    services:
      cidrBlocks: [10.96.0.0/12]
  controlPlaneConfiguration:
    count: 3
    endpoint:
      host: 192.0.2.10
    machineGroupRef:
      kind: VSphereMachineConfig
      name: mgmt-control-plane
  workerNodeGroupConfigurations:
    - name: md-0
      count: 2
      machineGroupRef:
        kind: VSphereMachineConfig
        name: mgmt-workers
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereDatacenterConfig
metadata:
  name: mgmt
spec:
  server: vcenter.example.com
  datacenter: site-a
  network: /site-a/network/kubernetes
  insecure: false
  thumbprint: ""
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata:
  name: mgmt-control-plane
spec:
  template: /site-a/vm/templates/bottlerocket-kube-1-33
  osFamily: bottlerocket
  numCPUs: 2
  memoryMiB: 8192
  diskGiB: 40
  datastore: /site-a/datastore/main
  resourcePool: /site-a/host/compute/Resources
  folder: /site-a/vm/kubernetes
  users:
    - name: ec2-user
      sshAuthorizedKeys:
        - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFDYWOCYXsx/YEGKrwzFq1h/QsJXCohAlanozKzQ9lRc
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereMachineConfig
metadata:
  name: mgmt-workers
spec:
  template: /site-a/vm/templates/bottlerocket-kube-1-33
  osFamily: bottlerocket
  numCPUs: 4
  memoryMiB: 16384
  diskGiB: 40
  datastore: /site-a/datastore/main
  resourcePool: /site-a/host/compute/Resources
  folder: /site-a/vm/kubernetes
  users:
    - name: ec2-user
      sshAuthorizedKeys:
        - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFDYWOCYXsx/YEGKrwzFq1h/QsJXCohAlanozKzQ9lRc
