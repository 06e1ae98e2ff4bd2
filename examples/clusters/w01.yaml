# A workload cluster on vSphere, with two worker groups.
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata:
  name: w01
spec:
  kubernetesVersion: "1.33"
  managementCluster:
    name: mgmt
  datacenterRef:
    kind: VSphereDatacenterConfig
    name: w01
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
      host: 192.0.2.11
    machineGroupRef:
      kind: VSphereMachineConfig
      name: w01-control-plane
  workerNodeGroupConfigurations:
    - name: md-0
      count: 2
      machineGroupRef:
        kind: VSphereMachineConfig
        name: w01-workers
    - name: batch
      count: 1
      labels:
        workload: batch
      machineGroupRef:
        kind: VSphereMachineConfig
        name: w01-workers
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: VSphereDatacenterConfig
metadata:
  name: w01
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
  name: w01-control-plane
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
  name: w01-workers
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
