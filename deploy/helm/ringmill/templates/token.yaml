{{- if not .Values.secrets.token }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace (include "ringmill.name" .) -}}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "ringmill.name" . }}
  labels: {{- include "ringmill.labels" . | nindent 4 }}
data:
  # An upgrade keeps the token.
  token: {{ dig "data" "token" (randAlphaNum 43 | b64enc) $installed | quote }}
{{- end }}
