apiVersion: v1
kind: ConfigMap
metadata:
  name: charted
data: {{- toYaml .Values.data | nindent 2 }}
