apiVersion: example.com/v1
kind: Pool
metadata:
  name: main
  namespace: cases
spec:
  size: small
  tuning:
    threads: 2
