apiVersion: apps/v1
kind: Deployment
metadata:
  name: pos
spec:
  selector:
    matchLabels: {app: pos}
  template:
    metadata:
      labels: {app: pos}
    spec:
      containers:
        - name: pos
          image: nginx:1.29
          ports:
            - {name: http, containerPort: 80}
