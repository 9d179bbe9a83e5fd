# The desk on http://localhost:8730, with PostgreSQL. See docs/operations/install.md.
name: bozza

services:
  bozza:
    build: .
    image: bozza
    pull_policy: build
    command: [serve, --host, 0.0.0.0, --port, "8730"]
    environment:
      BOZZA_DATABASE_URL: postgresql://bozza@database/bozza
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    ports:
      - 127.0.0.1:8730:8730
    volumes:
      - workspace:/data
      - key:/data/.config
      - type: bind
        source: ${PAPERS:?name the folder of papers}
        target: /papers
        read_only: true
    networks: [default, records]
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8730/health/ready')"]
      start_period: 60s
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  database:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: bozza
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    volumes:
      - database:/var/lib/postgresql
    networks: [records]
    healthcheck:
      # Over TCP, because the server that runs during the first set-up listens on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bozza]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

networks:
  records:
    internal: true

volumes:
  workspace:
  key:
  database:
