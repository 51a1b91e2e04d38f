# Adds to docker-compose.yml: lets workers on other machines reach PostgreSQL and Redis.
# Their traffic is not encrypted, so the address must be on a private network or a VPN.
services:
  postgres:
    ports:
      - ${PRIVATE_ADDRESS:?Set PRIVATE_ADDRESS in .env to the server's private address}:5432:5432
  redis:
    ports:
      - ${PRIVATE_ADDRESS}:6379:6379
