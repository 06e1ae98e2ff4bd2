resources: [web.yaml]
configMapGenerator:
  - name: web
    literals: [MODE=careful]
