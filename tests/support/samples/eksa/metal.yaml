apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata: {name: metal}
spec:
  kubernetesVersion: "1.33"
  datacenterRef: {kind: TinkerbellDatacenterConfig, name: metal}
  clusterNetwork:
    cniConfig: {cilium: {}}
    pods: {cidrBlocks: [10.244.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
  controlPlaneConfiguration:
    count: 3
    endpoint: {host: 192.0.2.22}
    machineGroupRef: {kind: TinkerbellMachineConfig, name: metal-nodes}
  workerNodeGroupConfigurations:
    - name: md-0
      count: 2
      machineGroupRef: {kind: TinkerbellMachineConfig, name: metal-nodes}
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: TinkerbellDatacenterConfig
metadata: {name: metal}
spec:
  tinkerbellIP: 192.0.2.2
  osImageURL: https://images.example.com/ubuntu-1-33.gz
  isoBoot: false
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: TinkerbellMachineConfig
metadata: {name: metal-nodes}
spec:
  osFamily: ubuntu
  hardwareSelector: {rack: a}
  templateRef: {kind: TinkerbellTemplateConfig, name: metal-install}
  users:
    - name: ops
      sshAuthorizedKeys:
        - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFDYWOCYXsx/YEGKrwzFq1h/QsJXCohAlanozKzQ9lRc laptop
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: TinkerbellTemplateConfig
metadata: {name: metal-install}
spec:
  template:
    id: ""
    name: install
    version: "0.1"
    global_timeout: 6000
    tasks:
      - name: install
        worker: "{{.device_1}}"
        volumes: []
        actions:
          - name: write-image
            image: registry.example.com/image2disk:1
            timeout: 600
            pid: ""
            environment: {DEST_DISK: "${DISK}", COMPRESSED: ""}
