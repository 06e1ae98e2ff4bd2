apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: cases}
data: {mine: "1"}
