{{- if include "ringmill.replicated" . -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "ringmill.name" . }}
  labels: {{- include "ringmill.labels" . | nindent 4 }}
spec:
  maxUnavailable: {{ .Values.disruptionBudget.maxUnavailable }}
  selector:
    matchLabels: {{- include "ringmill.selector" . | nindent 6 }}
{{- end }}
