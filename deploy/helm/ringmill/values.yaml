# No image is published: build deploy/Dockerfile, and push it where your cluster can pull it.
image:
  repository: ringmill
  tag: "" # The chart's appVersion, if empty.
  pullPolicy: IfNotPresent
  pullSecrets: [] # Names of Secrets.

# More than one pod needs secrets.database and secrets.masterKey.
replicas: 1
# Processes in each pod. Each needs about a core, and up to 300 MB.
workers: 1
# How long a stopping pod's work may go on.
drainSeconds: 5

# The text of the server's TOML file: queues, routes, shadows, hashes of further tokens.
# If your ingress keeps idle connections for over ten minutes, raise http_idle_seconds here.
# `private_metrics = true` keeps /metrics from callers, and leaves it to the ServiceMonitor.
config: ""

# Names of Secrets that you make, in the release's namespace.
secrets:
  token: "" # Its key is `token`. If empty, the chart generates one.
  database: "" # `url`, of PostgreSQL. If empty, keys are in SQLite, on a volume.
  databaseCa: "" # `ca.crt`. PostgreSQL must then show a certificate that it signed.
  masterKey: "" # `master.key`. If empty, one is made on that volume, beside the keys.
  tls: "" # `tls.crt` and `tls.key`.
  clientCa: "" # `ca.crt`, for mutual TLS.

# SQLite's volume. It outlives the release.
persistence:
  size: 1Gi
  storageClass: ""
  existingClaim: ""

service:
  type: ClusterIP
  httpPort: 8080
  grpcPort: 50051
  annotations: {}

resources:
  requests:
    cpu: "1"
    memory: 320Mi
  limits:
    memory: 1Gi

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  targetCpuPercent: 70

# Made whenever there can be several pods.
disruptionBudget:
  maxUnavailable: 1

# Needs the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
