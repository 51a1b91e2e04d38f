# A worker on another machine. It takes the server's .env, with this machine's paths and GPU.
name: capsight-worker

x-away: &away
  depends_on: !reset {}
  extra_hosts:
    postgres: ${PRIVATE_ADDRESS:?Set PRIVATE_ADDRESS in .env to the server's private address}
    redis: ${PRIVATE_ADDRESS}

services:
  worker:
    <<: *away
    extends: { file: ../docker-compose.yml, service: worker }
  gpu-worker:
    <<: *away
    extends: { file: ../docker-compose.yml, service: gpu-worker }

volumes:
  models:
  backups:
