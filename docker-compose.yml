# Copy .env.example to .env first. See docs/deployment.md.

x-service: &service
  restart: unless-stopped
  # This driver rotates its files.
  logging: { driver: local }

x-sciboard: &sciboard
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s
  # It also names the chat endpoints. In their addresses, localhost is the container itself.
  env_file: .env
  environment:
    DATABASE_URL: postgres://sciboard@postgres:5432/sciboard
    # Apart from the address, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose one in .env}
    REDIS_URL: redis://redis:6379/0
    SCIBOARD_DATA_DIR: /data
    SCIBOARD_LOG_FORMAT: ${SCIBOARD_LOG_FORMAT:-json}
    # The port is open to this machine alone, whose proxy arrives from the gateway of Docker's network.
    SCIBOARD_TRUSTED_PROXIES: ${SCIBOARD_TRUSTED_PROXIES:-127.0.0.1, 172.16.0.0/12, 192.168.0.0/16}
  volumes:
    - data:/data
    - models:/models
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *sciboard
    command: [sciboard, serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()
      interval: 15s
      timeout: 10s
      start_period: 2m
  worker:
    <<: *sciboard
    command: [sciboard, worker]
    healthcheck:
      test: [CMD, sciboard, doctor, --worker]
      interval: 30s
      timeout: 20s
      start_period: 2m
  postgres:
    <<: *service
    image: postgres:17
    # The web server takes up to 40 connections, and each worker 11, or 15 with endpoints.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: sciboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: while the image sets a database up, a passing server answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sciboard]
      interval: 5s
      start_period: 1m
  redis:
    <<: *service
    image: redis:8
    # The database has the jobs, and lost messages are sent again.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
  models:
