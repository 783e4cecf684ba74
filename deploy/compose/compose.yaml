# Edit config.toml, write the secrets named below into .env, and run: docker compose up --detach
name: regrade

services:
  regrade:
    build: { context: ../.., dockerfile: deploy/Dockerfile }
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      # The password is part of a URL, so make it with `openssl rand -hex 24`.
      DATABASE_URL: postgres://regrade:${POSTGRES_PASSWORD:?}@postgres/regrade
      REGRADE_ADMIN_TOKEN: ${REGRADE_ADMIN_TOKEN:?}
      FORGE_TOKEN: ${FORGE_TOKEN:?}
      WEBHOOK_SECRET: ${WEBHOOK_SECRET:?}
    # For a TLS proxy on this host.
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - ./config.toml:/etc/regrade/config.toml:ro
      - data:/var/lib/regrade
    # Providers are run from here.
    tmpfs: ["/tmp:exec,mode=1777"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8080/healthz"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: regrade
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=regrade]
      interval: 5s
      start_period: 1m

volumes:
  data:
  postgres:
