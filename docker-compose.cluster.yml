# Three replicas behind HAProxy, with their keys in PostgreSQL. See docs/operators/docker.md.
# It stands alone: docker compose --file docker-compose.cluster.yml up
name: ringmill-cluster

x-confined: &confined
  read_only: true
  tmpfs: ["/tmp:mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile

# Each replica has a name of its own, so that one that is down is still a target, and alerts.
x-replica: &replica
  <<: *confined
  build: *build
  environment:
    RINGMILL_CONFIG: /etc/ringmill/ringmill.toml
    RINGMILL_TOKEN_FILE: /secrets/token
    RINGMILL_MASTER_KEY_FILE: /secrets/master-key
    RINGMILL_DATABASE_URL: postgresql://ringmill@postgresql/ringmill
    PGPASSFILE: /secrets/pgpass
  volumes:
    - ./deploy/server:/etc/ringmill:ro
    - secrets:/secrets:ro
  depends_on:
    init: { condition: service_completed_successfully }
    postgresql: { condition: service_healthy }
  restart: unless-stopped

services:
  init:
    extends: { file: docker-compose.yml, service: init }

  postgresql:
    <<: *confined
    image: postgres:17.11-bookworm
    user: "999:999"
    tmpfs: ["/tmp:mode=1777", "/var/run/postgresql:uid=999,gid=999"]
    environment:
      POSTGRES_USER: ringmill
      POSTGRES_DB: ringmill
      POSTGRES_PASSWORD_FILE: /secrets/postgresql-password
    healthcheck:
      # Over TCP, since the server that first fills the volume listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, ringmill]
      interval: 2s
      start_period: 60s
    volumes:
      - secrets:/secrets:ro
      - keys:/var/lib/postgresql/data
    depends_on:
      init: { condition: service_completed_successfully }
    restart: unless-stopped

  replica-1: *replica
  replica-2: *replica
  replica-3: *replica

  haproxy:
    <<: *confined
    image: haproxy:3.0.27-alpine
    user: "99:99"
    healthcheck:
      # Any replica answers. `-Y off` ignores a web proxy in the environment.
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8080/readyz"]
      interval: 5s
      start_period: 30s
    ports:
      - "127.0.0.1:8080:8080" # REST
      - "127.0.0.1:50051:50051" # gRPC
    volumes:
      - ./deploy/haproxy:/usr/local/etc/haproxy:ro
    depends_on:
      replica-1: { condition: service_healthy }
      replica-2: { condition: service_healthy }
      replica-3: { condition: service_healthy }
    restart: unless-stopped

  prometheus:
    extends: { file: docker-compose.yml, service: prometheus }
    volumes:
      - ./deploy/prometheus/cluster-targets.yml:/etc/prometheus/targets.yml:ro

  grafana:
    extends: { file: docker-compose.yml, service: grafana }

  demo:
    <<: *confined
    profiles: [demo]
    build: *build
    command: [load, --scenario, mixed, --duration, "3600", --rate, "20"]
    environment:
      RINGMILL_TARGET: haproxy:50051
      RINGMILL_TOKEN_FILE: /secrets/token
    init: true
    healthcheck: { disable: true }
    volumes:
      - secrets:/secrets:ro
    depends_on:
      haproxy: { condition: service_healthy }

volumes:
  secrets:
  keys:
  prometheus:
  grafana:
