apiVersion: v1
kind: Service
metadata:
  name: db
  namespace: cases
spec:
  selector:
    app: db
  ports:
  - port: 5432
