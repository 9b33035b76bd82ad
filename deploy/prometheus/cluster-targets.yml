# The cluster mounts this as targets.yml. Each replica counts for itself, so none is behind HAProxy.
- targets: ["replica-1:8081", "replica-2:8081", "replica-3:8081"]
