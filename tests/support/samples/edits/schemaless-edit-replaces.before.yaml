apiVersion: example.com/v1
kind: Rule
metadata:
  name: repos
  namespace: cases
spec:
  allowed:
  - a
