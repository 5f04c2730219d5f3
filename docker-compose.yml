x-sciboard: &sciboard
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://sciboard:${POSTGRES_PASSWORD:?choose one in .env}@postgres/sciboard
    REDIS_URL: redis://redis:6379/0
    SCIBOARD_URL: ${SCIBOARD_URL:-http://localhost:8000}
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
  worker:
    <<: *sciboard
    command: [sciboard, worker]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sciboard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --username=sciboard]
      interval: 5s
  redis:
    image: redis:8
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
  models:
