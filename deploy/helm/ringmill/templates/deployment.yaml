{{- include "ringmill.refuseUnsoundValues" . -}}
{{- $name := include "ringmill.name" . -}}
{{- $secrets := .Values.secrets -}}
{{- $unlistingSeconds := 5 -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "ringmill.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- else }}
  {{- with lookup "apps/v1" "Deployment" .Release.Namespace $name }}
  # The number that is running. If an upgrade removed this field, it would fall back to 1.
  replicas: {{ .spec.replicas }}
  {{- end }}
  {{- end }}
  strategy:
    {{- if $secrets.database }}
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
    {{- else }}
    # Only this waits until the old pod has ended, and has let go of SQLite's volume.
    type: Recreate
    {{- end }}
  selector:
    matchLabels: {{- include "ringmill.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "ringmill.labels" . | nindent 8 }}
      annotations:
        checksum/config: {{ .Values.config | sha256sum | quote }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      # A Service named ringmill-http would otherwise set RINGMILL_HTTP_PORT, to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The server may take ten seconds more than its drain.
      terminationGracePeriodSeconds: {{ add $unlistingSeconds .Values.drainSeconds 10 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        fsGroup: 65534
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ if kindIs "map" . }}{{ quote .name }}{{ else }}{{ quote . }}{{ end }}
        {{- end }}
      {{- end }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "ringmill.selector" . | nindent 14 }}
      containers:
        - name: ringmill
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --host=0.0.0.0
            - --http-port=8080
            - --grpc-port=50051
            - --admin-port=8081
            - --workers={{ .Values.workers }}
            - --drain-seconds={{ .Values.drainSeconds }}
            - --data-dir=/var/lib/ringmill
            - --config=/etc/ringmill/config.toml
            - --token-file=/etc/ringmill/token
            {{- if $secrets.masterKey }}
            - --master-key-file=/etc/ringmill/master.key
            {{- end }}
            {{- if $secrets.tls }}
            - --tls-cert=/etc/ringmill/tls.crt
            - --tls-key=/etc/ringmill/tls.key
            {{- end }}
            {{- if $secrets.clientCa }}
            - --tls-client-ca=/etc/ringmill/ca.crt
            {{- end }}
          {{- with $secrets.database }}
          env:
            - name: RINGMILL_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: url}
            {{- if $secrets.databaseCa }}
            - {name: PGSSLMODE, value: verify-full}
            - {name: PGSSLROOTCERT, value: /etc/ringmill/database-ca.crt}
            {{- end }}
          {{- end }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: grpc, containerPort: 50051}
            - {name: admin, containerPort: 8081}
          startupProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Proxies hear that a pod is stopping a little later than the pod does.
            preStop:
              exec:
                command: [sleep, {{ quote $unlistingSeconds }}]
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: settings, mountPath: /etc/ringmill, readOnly: true}
            - {name: data, mountPath: /var/lib/ringmill}
            - {name: scratch, mountPath: /tmp}
      volumes:
        # Files follow their Secrets, so tokens, certificates and master keys change in place.
        - name: settings
          projected:
            defaultMode: 288 # 0440
            sources:
              - configMap:
                  name: {{ $name }}
              - secret:
                  name: {{ include "ringmill.tokenSecret" . | quote }}
                  items: [{key: token, path: token}]
              {{- with $secrets.masterKey }}
              - secret:
                  name: {{ quote . }}
                  items: [{key: master.key, path: master.key}]
              {{- end }}
              {{- with $secrets.tls }}
              - secret:
                  name: {{ quote . }}
                  items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]
              {{- end }}
              {{- with $secrets.databaseCa }}
              - secret:
                  name: {{ quote . }}
                  items: [{key: ca.crt, path: database-ca.crt}]
              {{- end }}
              {{- with $secrets.clientCa }}
              - secret:
                  name: {{ quote . }}
                  items: [{key: ca.crt, path: ca.crt}]
              {{- end }}
        - name: data
          {{- if $secrets.database }}
          emptyDir: {}
          {{- else }}
          persistentVolumeClaim:
            claimName: {{ .Values.persistence.existingClaim | default $name | quote }}
          {{- end }}
        - name: scratch
          emptyDir: {medium: Memory, sizeLimit: 64Mi}
