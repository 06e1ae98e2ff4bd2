apiVersion: apps/v1
kind: Deployment
metadata:
  name: single
  namespace: cases
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: single
  template:
    metadata:
      labels:
        app: single
    spec:
      containers:
      - name: main
        image: app:1
