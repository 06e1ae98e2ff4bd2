apiVersion: example.com/v1
kind: Release
metadata:
  name: ui
  namespace: cases
spec:
  values:
    pod:
      zone: a
