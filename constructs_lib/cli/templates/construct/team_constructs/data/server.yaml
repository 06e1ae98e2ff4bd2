apiVersion: apps/v1
kind: Deployment
metadata:
  name: status-page
spec:
  selector:
    matchLabels: {app: status-page}
  template:
    metadata:
      labels: {app: status-page}
    spec:
      containers:
        - name: web
          image: nginx:1.29
          volumeMounts:
            - {name: page, mountPath: /usr/share/nginx/html}
      volumes:
        - name: page
          configMap: {name: status-page}
---
apiVersion: v1
kind: Service
metadata:
  name: status-page
spec:
  selector: {app: status-page}
  ports:
    - port: 80
