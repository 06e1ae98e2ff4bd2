# A static page to route visitors to while the shop is down.
apiVersion: v1
kind: Namespace
metadata:
  name: maintenance
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: page
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: page
data:
  index.html: |
    <!doctype html>
    <title>Back soon</title>
    <p>The shop is being restocked. Please try again in a few minutes.</p>
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: page
spec:
  replicas: 1
  selector:
    matchLabels: &labels
      app: maintenance-page
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: page
      containers:
        - name: nginx
          image: nginx:1.29
          ports:
            - containerPort: 80
          resources:
            requests: {cpu: 0.01, memory: 16Mi}
            limits: {memory: 64Mi}
          volumeMounts:
            - {name: content, mountPath: /usr/share/nginx/html, readOnly: true}
      volumes:
        - name: content
          configMap: {name: page}
---
apiVersion: v1
kind: Service
metadata:
  name: page
spec:
  selector:
    app: maintenance-page
  ports:
    - {name: http, port: 80}
