# CAMRAIL_CONTROL_TOKEN=... docker compose -f docker/compose.yaml up --build --detach
name: camrail

services:
  camrail:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      CAMRAIL_CONTROL_TOKEN: ${CAMRAIL_CONTROL_TOKEN:?set it to a token, such as one from openssl rand -hex 24}
      CAMRAIL_REVIEW_TOKEN: ${CAMRAIL_REVIEW_TOKEN:-}
      CAMRAIL_VIEW_TOKEN: ${CAMRAIL_VIEW_TOKEN:-}
    ports:
      # TCP, gRPC and HTTP. Without "127.0.0.1:", other machines reach them too.
      - 127.0.0.1:7450-7452:7450-7452
    volumes:
      - data:/var/lib/camrail
    restart: unless-stopped
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:
