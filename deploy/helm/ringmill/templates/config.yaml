apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "ringmill.name" . }}
  labels: {{- include "ringmill.labels" . | nindent 4 }}
data:
  config.toml: {{ quote .Values.config }}
