# One server, with Prometheus and Grafana. docs/operators/docker.md is the manual.
name: ringmill

x-confined: &confined
  read_only: true
  tmpfs: ["/tmp:mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile

services:
  # Makes the secrets, and ends. It is root only so that it can give each file to its reader.
  init:
    <<: *confined
    build: *build
    entrypoint: [python3, /opt/ringmill/make_secrets.py, /secrets]
    user: "0:0"
    cap_add: [CHOWN]
    network_mode: none
    healthcheck: { disable: true }
    volumes:
      - secrets:/secrets

  ringmill:
    <<: *confined
    build: *build
    # Variables, so that `docker compose exec ringmill ringmill …` has the token too.
    environment:
      RINGMILL_CONFIG: /etc/ringmill/ringmill.toml
      RINGMILL_TOKEN_FILE: /secrets/token
      RINGMILL_MASTER_KEY_FILE: /secrets/master-key
    ports:
      - "127.0.0.1:8080:8080" # REST
      - "127.0.0.1:50051:50051" # gRPC
    volumes:
      - ./deploy/server:/etc/ringmill:ro
      - secrets:/secrets:ro
      - keys:/var/lib/ringmill
    depends_on:
      init: { condition: service_completed_successfully }
    restart: unless-stopped

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.5
    user: "65534:65534"
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ./deploy/prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - ./deploy/prometheus/targets.yml:/etc/prometheus/targets.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.10
    user: "472:0"
    environment:
      # Two underscores. Grafana takes the password when it first makes its database.
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana-password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/accelerators.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    ports:
      - "127.0.0.1:3000:3000"
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - secrets:/secrets:ro
      - grafana:/var/lib/grafana
    depends_on:
      init: { condition: service_completed_successfully }
    restart: unless-stopped

  # An hour of traffic on every default engine.
  demo:
    <<: *confined
    profiles: [demo]
    build: *build
    command: [load, --scenario, mixed, --duration, "3600", --rate, "20"]
    environment:
      RINGMILL_TARGET: ringmill:50051
      RINGMILL_TOKEN_FILE: /secrets/token
    init: true # As process 1, it would not hear `docker stop`.
    healthcheck: { disable: true }
    volumes:
      - secrets:/secrets:ro
    depends_on:
      ringmill: { condition: service_healthy }

volumes:
  secrets:
  keys:
  prometheus:
  grafana:
