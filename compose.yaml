# Postgres and Redis for development, for those who would rather use Docker than the private ones:
#
#   docker compose up --detach --wait
#   export DATABASE_URL=postgres://breakwater:breakwater@127.0.0.1:5432/breakwater
#   export REDIS_URL=redis://:breakwater@127.0.0.1:6379
#   npm start
#
# The passwords are public, so the ports are bound to loopback.
services:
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
