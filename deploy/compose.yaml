# The cluster on one host. docs/deployment.md says how to start it.
name: economizer

x-password: &password ${ECONOMIZER_SERVERS_PASSWORD:?Set it in deploy/.env, to letters and digits}

x-environment: &environment
  ECONOMIZER_NATS_URL: nats://economizer:${ECONOMIZER_SERVERS_PASSWORD}@nats:4222
  ECONOMIZER_MONGODB_URL: mongodb://economizer:${ECONOMIZER_SERVERS_PASSWORD}@mongodb:27017/economizer?authSource=admin
  ECONOMIZER_REDIS_URL: redis://:${ECONOMIZER_SERVERS_PASSWORD}@redis:6379
  ECONOMIZER_PORT: '7420'

x-server: &server
  restart: unless-stopped
  networks: [servers]
  logging: { driver: local }

x-service: &service
  <<: *server
  build: { context: .., dockerfile: deploy/Dockerfile }
  env_file: [{ path: .env, required: false }]
  environment: *environment
  # The default network is the way out, to a model's API.
  networks: [default, servers]
  depends_on: [nats, mongodb, redis]
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  mem_limit: 512m
  stop_grace_period: 25s
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:7420/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
    start_period: 60s

services:
  api:
    <<: *service
    command: [node, dist/api.js]
    environment:
      <<: *environment
      ECONOMIZER_ADMIN_TOKEN: ${ECONOMIZER_ADMIN_TOKEN:?Set it in deploy/.env}
    # Put a proxy with TLS in front of this for other machines.
    ports: ['127.0.0.1:7420:7420']
  recorder: { <<: *service, command: [node, dist/recorder.js] }
  skill-proposer: { <<: *service, command: [node, dist/skill-proposer.js] }
  detector-evaluator: { <<: *service, command: [node, dist/detector-evaluator.js] }
  tool-stats: { <<: *service, command: [node, dist/tool-stats.js] }
  loop-judge: { <<: *service, command: [node, dist/loop-judge.js] }
  ledger: { <<: *service, command: [node, dist/ledger.js] }

  nats:
    <<: *server
    image: nats:2.10
    command: [--jetstream, --store_dir=/data, --user=economizer, --pass, *password]
    volumes: ['nats:/data']
  mongodb:
    <<: *server
    image: mongo:8.0.30
    command: [--wiredTigerCacheSizeGB=1]
    environment:
      MONGO_INITDB_ROOT_USERNAME: economizer
      MONGO_INITDB_ROOT_PASSWORD: *password
      # The image sets 0, with which MongoDB 8 refuses to start on Linux 6.19 and later.
      GLIBC_TUNABLES: glibc.pthread.rseq=1
    volumes: ['mongodb:/data/db']
  redis:
    <<: *server
    image: valkey/valkey:8.1
    command: [--save, '', --requirepass, *password]

networks:
  servers: { internal: true }

volumes:
  nats:
  mongodb:
