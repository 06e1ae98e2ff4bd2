apiVersion: apps/v1
kind: Deployment
metadata:
  name: restarted
  namespace: cases
spec:
  selector:
    matchLabels:
      app: restarted
  template:
    metadata:
      labels:
        app: restarted
      annotations:
        example.com/scrape: 'true'
    spec:
      containers:
      - name: main
        image: app:1
