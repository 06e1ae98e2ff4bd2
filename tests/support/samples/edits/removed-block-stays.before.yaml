apiVersion: example.com/v1
kind: Feed
metadata:
  name: news
  namespace: cases
spec:
  url: a
  retry:
    limit: 3
