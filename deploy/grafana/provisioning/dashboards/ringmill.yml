apiVersion: 1

providers:
  - name: Ringmill
    type: file
    disableDeletion: true
    options:
      path: /etc/grafana/dashboards
