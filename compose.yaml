# Copy .env.example to .env, and fill in the Slack tokens and POSTGRES_PASSWORD.
services:
  evalbot:
    build: .
    env_file:
      - path: .env
        required: false
    environment:
      EVALBOT_DATABASE_URL: postgresql://evalbot:${POSTGRES_PASSWORD:?set it in .env}@postgres/evalbot
      EVALBOT_HOST: 0.0.0.0
      EVALBOT_PORT: "3000"
      EVALBOT_PUBLIC_URL: ${EVALBOT_PUBLIC_URL:-http://127.0.0.1:3000}
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 2m

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: evalbot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, evalbot]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
