# Capsight for a team. Copy deploy/example.env to .env first; docs/deployment.md has every step.
name: capsight

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # It rotates its files.

x-health: &health
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 10m # The first start of a new version migrates the database.
  start_interval: 3s

x-capsight: &capsight
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  stop_grace_period: 30s
  # The passwords stand apart from the addresses, in which some characters would need escaping.
  environment: &environment
    CAPSIGHT_HOME: /capsight
    CAPSIGHT_DATABASE_URL: postgresql://capsight@postgres:5432/capsight
    PGPASSWORD: &database-password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    CAPSIGHT_BROKER_URL: redis://redis:6379/0
    CAPSIGHT_BROKER_PASSWORD: &broker-password ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    CAPSIGHT_IMPORT_ROOTS: /images
    CAPSIGHT_KEEP_ROUNDS: ${CAPSIGHT_KEEP_ROUNDS:-}
    CAPSIGHT_PUBLIC_URL: https://${DOMAIN}:${HTTPS_PORT:-443}
    CAPSIGHT_LOG_FORMAT: ${CAPSIGHT_LOG_FORMAT:-json}
    CAPSIGHT_LOG_LEVEL: ${CAPSIGHT_LOG_LEVEL:-info}
    HF_HOME: /models
  volumes:
    - ${HOME_VOLUME:-home}:/capsight
    - models:/models
    - ${BACKUPS_VOLUME:-backups}:/backups
    - type: bind
      source: ${IMAGES:?Set IMAGES in .env to the folder that holds your images}
      target: /images
      read_only: true
      bind:
        create_host_path: false

x-worker: &worker
  <<: *capsight
  command: [capsight, worker]
  cpu_shares: 128 # When the cores are busy, saving a decision comes before training.
  healthcheck:
    <<: *health
    test: [CMD, capsight, worker, --check]
  depends_on:
    api: { condition: service_healthy }

services:
  proxy:
    <<: *service
    image: caddy:2
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    read_only: true
    tmpfs: [/config]
    ports:
      - ${HTTPS_PORT:-443}:${HTTPS_PORT:-443}
    environment:
      DOMAIN: ${DOMAIN:?Set DOMAIN in .env to the name that people will open}
      HTTPS_PORT: ${HTTPS_PORT:-443}
      TLS: ${TLS:-internal}
      XDG_DATA_HOME: /data
      XDG_CONFIG_HOME: /config
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2020/"]
    depends_on:
      api: { condition: service_healthy }

  api:
    <<: *capsight
    hostname: api
    command:
      - capsight
      - serve
      - --host=api
      - --port=8765
      - --public-url=https://${DOMAIN}:${HTTPS_PORT:-443}
      - --processes=${API_PROCESSES:-2}
      - --no-browser
    healthcheck:
      <<: *health
      test:
        - CMD
        - python
        - -c
        - |
          from http.client import HTTPConnection
          server = HTTPConnection("api:8765")
          server.request("GET", "/api/health")
          assert server.getresponse().status == 200
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  worker:
    <<: *worker
    deploy:
      replicas: ${CPU_WORKERS:-1}

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }

  postgres:
    <<: *service
    image: postgres:15
    command: [postgres, --port=5432, --max_connections=300]
    shm_size: 256mb
    environment:
      POSTGRES_USER: capsight
      POSTGRES_DB: capsight
      POSTGRES_PASSWORD: *database-password
      PGDATA: /var/lib/postgresql/data
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      # Over TCP, since the server that sets up a new database listens on its socket only.
      test: [CMD, pg_isready, --host=postgres, --port=5432, --username=capsight]

  redis:
    <<: *service
    image: redis:7
    # It keeps nothing: jobs are in the database, and are sent again.
    command: [redis-server, --port, "6379", --save, "", --requirepass, *broker-password]
    environment:
      REDISCLI_AUTH: *broker-password
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, -u, "redis://redis:6379", ping]

volumes:
  home:
  models:
  backups:
  database:
  certificates:
