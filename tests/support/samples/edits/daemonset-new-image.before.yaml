apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  namespace: cases
spec:
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
    spec:
      containers:
      - name: main
        image: app:1
