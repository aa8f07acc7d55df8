# Copy example.env to .env and fill it in. Then: docker compose [--profile gpu] up -d --build
name: ocrsite

x-build: &build
  context: ..
  dockerfile: deploy/Dockerfile

x-ocrsite: &ocrsite
  build: *build
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://ocrsite:${POSTGRES_PASSWORD:?}@postgres/ocrsite
    REDIS_URL: redis://redis
    OCRSITE_SECRET_KEY: ${OCRSITE_SECRET_KEY:?}
    # No web container publishes a port, so only the proxy can say where a request came from.
    FORWARDED_ALLOW_IPS: "*"
  volumes: [data:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-web: &web
  <<: *ocrsite
  command: [serve, --host, 0.0.0.0, --no-workers]
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://localhost:8000/healthz')"]
    start_period: 1m

services:
  web-1: *web
  web-2: *web

  quick:
    <<: *ocrsite
    command: [worker, --queue, quick]

  train:
    <<: *ocrsite
    command: [worker, --queue, train]

  # For each further GPU, repeat this service with the next device id.
  train-gpu-0:
    <<: *ocrsite
    profiles: [gpu]
    build:
      <<: *build
      args: {DEVICE: cuda}
    command: [worker, --queue, train]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, device_ids: ["0"], capabilities: [gpu]}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: ocrsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, ocrsite]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only messages that are sent again if they are lost.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      OCRSITE_PUBLIC_URL: ${OCRSITE_PUBLIC_URL:?}
      OCRSITE_UPSTREAMS: web-1:8000 web-2:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  data:
  postgres:
  certificates:
