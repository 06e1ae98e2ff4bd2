# What the team made with kubectl, before it had any Python.
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  name: shop
spec:
  hosts: [shop]
  http:
    - timeout: 5s
      route:
        - destination: {host: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: example.com/shop:1
          resources:
            limits: {cpu: 0.5}
---
apiVersion: v1
kind: Secret
metadata:
  name: shop
stringData:
  password: correct-horse
