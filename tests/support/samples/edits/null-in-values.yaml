apiVersion: example.com/v1
kind: Release
metadata:
  name: db
  namespace: cases
spec:
  values:
    resources:
      limits: null
    replicas: 1
