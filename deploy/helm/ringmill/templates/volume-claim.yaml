{{- if not (or .Values.secrets.database .Values.persistence.existingClaim) -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "ringmill.name" . }}
  labels: {{- include "ringmill.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep # It holds the stored keys.
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.persistence.size }}
{{- end }}
