# The whole stack on one machine. docs/deployment.md says what goes into .env.

x-regbench: &regbench
  image: regbench
  build: {context: ../.., dockerfile: deploy/compose/Dockerfile}
  init: true

x-database: &database
  REGBENCH_DATABASE: host=postgres user=regbench
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: regbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=regbench]
      interval: 2s
      retries: 60
    volumes: [postgres:/var/lib/postgresql/data]

  first-start:
    <<: *regbench
    entrypoint: /usr/share/regbench/deploy/compose/first-start
    environment:
      <<: *database
      REGBENCH_HOST: ${REGBENCH_HOST:-localhost}
      READER_PASSWORD: ${READER_PASSWORD:?set it in .env}
    volumes: [pki:/pki, worker-pki:/worker-pki]
    depends_on:
      postgres: {condition: service_healthy}

  coordinator:
    <<: *regbench
    restart: unless-stopped
    command:
      - coordinator
      - --listen=0.0.0.0:7420
      - --metrics=0.0.0.0:7421
      - --web=0.0.0.0:7422
      - --web-url=https://${REGBENCH_HOST:-localhost}:7422
      - --tls-certificate=/pki/certificate.pem
      - --tls-key=/pki/key.pem
      - --remote=${REGBENCH_REMOTE:?set it in .env}
    environment: *database
    ports: ["7420:7420", "7422:7422"]
    volumes: [pki:/pki:ro, coordinator:/home/regbench/.cache]
    depends_on:
      first-start: {condition: service_completed_successfully}

  worker:
    <<: *regbench
    restart: unless-stopped
    stop_grace_period: 2m
    command:
      - worker
      - --coordinator=coordinator:7420
      - --token-file=/worker-pki/token
      - --tls-authority=/worker-pki/certificate.pem
      - --metrics=0.0.0.0:7423
    # The sandbox needs user namespaces and a /proc of its own, and the probe
    # turns off address randomization. Docker's default profiles forbid all three.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    cap_drop: [ALL]
    pids_limit: 8192
    mem_limit: ${WORKER_MEMORY:-16g}
    volumes: [worker-pki:/worker-pki:ro, worker:/home/regbench/.cache]
    depends_on: [coordinator]

  prometheus:
    image: prom/prometheus:v2.42.0
    restart: unless-stopped
    volumes: [../prometheus:/etc/prometheus:ro, prometheus:/prometheus]

  grafana:
    image: grafana/grafana:12.2.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      REGBENCH_POSTGRES: postgres:5432
      REGBENCH_PROMETHEUS: http://prometheus:9090
      READER_PASSWORD: ${READER_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ../../dashboards:/usr/share/regbench/dashboards:ro
      - ../../dashboards/provisioning:/etc/grafana/provisioning:ro
      - grafana:/var/lib/grafana
    depends_on: [coordinator, prometheus]

volumes:
  coordinator:
  grafana:
  pki:
  postgres:
  prometheus:
  worker:
  worker-pki:
