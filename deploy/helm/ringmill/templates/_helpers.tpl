{{/* A name has at most 63 characters, and the longest suffix is "-pods". */}}
{{- define "ringmill.name" -}}
{{- $name := contains "ringmill" .Release.Name | ternary .Release.Name (printf "%s-ringmill" .Release.Name) -}}
{{- $name | trunc 58 | trimSuffix "-" -}}
{{- end }}

{{/* Unlike other names, a Service's must start with a letter, and may have no dot. */}}
{{- define "ringmill.serviceName" -}}
{{- $name := include "ringmill.name" . | replace "." "-" -}}
{{- regexMatch "^[a-z]" $name | ternary $name (printf "ringmill-%s" $name) | trunc 58 | trimSuffix "-" -}}
{{- end }}

{{- define "ringmill.selector" -}}
app.kubernetes.io/name: ringmill
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "ringmill.labels" -}}
{{ include "ringmill.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "ringmill.tokenSecret" -}}
{{ .Values.secrets.token | default (include "ringmill.name" .) }}
{{- end }}

{{/* Not empty if there can be several pods. */}}
{{- define "ringmill.replicated" -}}
{{- $most := .Values.autoscaling.enabled | ternary .Values.autoscaling.maxReplicas .Values.replicas -}}
{{- if gt (int $most) 1 }}yes{{ end -}}
{{- end }}

{{- define "ringmill.refuseUnsoundValues" -}}
{{- $secrets := .Values.secrets -}}
{{- $scaling := .Values.autoscaling -}}
{{- if and (include "ringmill.replicated" .) (not (and $secrets.database $secrets.masterKey)) -}}
{{- fail "several replicas need PostgreSQL and one master key, or each pod would keep its own keys: set secrets.database and secrets.masterKey" -}}
{{- end -}}
{{- if and $secrets.database (not $secrets.masterKey) -}}
{{- fail "with PostgreSQL no master key is made: set secrets.masterKey" -}}
{{- end -}}
{{- if and $secrets.databaseCa (not $secrets.database) -}}
{{- fail "secrets.databaseCa is for PostgreSQL: set secrets.database" -}}
{{- end -}}
{{- if and $secrets.clientCa (not $secrets.tls) -}}
{{- fail "mutual TLS needs the server's own certificate: set secrets.tls" -}}
{{- end -}}
{{- if and $scaling.enabled (gt (int $scaling.minReplicas) (int $scaling.maxReplicas)) -}}
{{- fail "autoscaling.minReplicas must not be above autoscaling.maxReplicas" -}}
{{- end -}}
{{- end }}
