resources: [../base]
replicas: [{name: web, count: 3}]
configMapGenerator:
  - name: web
    behavior: merge
    literals: [MODE=fast]
