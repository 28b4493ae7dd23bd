# Postgres and Redis for development, for those who would rather use Docker than the private ones:
#
#   docker compose up --detach --wait
#   export DATABASE_URL=postgres://breakwater:breakwater@127.0.0.1:5432/breakwater
#   export REDIS_URL=redis://:breakwater@127.0.0.1:6379
#   npm start
#
# Or, in a checkout, with the server in a container too:
#
#   export JWT_SECRET=$(openssl rand -hex 32)
#   docker compose up --detach --wait breakwater
#   docker compose exec breakwater node bin/breakwater.js token --admin
#
# The passwords are public, so the ports are bound to loopback.
services:
  breakwater:
    # Started only when it is named.
    profiles: [server]
    build: .
    environment:
      DATABASE_URL: postgres://breakwater:breakwater@postgres/breakwater?sslmode=disable
      REDIS_URL: redis://:breakwater@redis
      # From your shell.
      JWT_SECRET:
      JWT_ISSUER:
      JWT_AUDIENCE:
      JWT_ROLES_CLAIM:
      JWT_ADMIN_ROLE:
      JWT_PAYMENTS_ROLE:
      JWT_ALLOW_GUESTS:
      # Without it, /metrics is not served.
      METRICS_TOKEN:
    ports:
      - 127.0.0.1:4000:4000
    read_only: true
    # Longer than SHUTDOWN_DELAY_SECONDS and SHUTDOWN_TIMEOUT_SECONDS together. Docker's own 10 s is not.
    stop_grace_period: 15s
    ulimits:
      nofile: 65536
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy

  postgres:
    image: postgres:17
    command: postgres -c shared_preload_libraries=pg_stat_statements
    environment:
      POSTGRES_USER: breakwater
      POSTGRES_PASSWORD: breakwater
      POSTGRES_DB: breakwater
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username breakwater
      interval: 1s
      retries: 60

  redis:
    image: redis:8
    command: redis-server --requirepass breakwater --save "" --maxmemory 256mb --maxmemory-policy allkeys-lru
    environment:
      REDISCLI_AUTH: breakwater
    ports:
      - 127.0.0.1:6379:6379
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 1s
      retries: 60

volumes:
  postgres:
