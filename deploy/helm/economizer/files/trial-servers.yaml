# How the trial servers start. A `url` is filled with the password and then the address, a `config` with the volume's size.
nats:
  port: 4222
  url: nats://economizer:%s@%s
  # Without a limit, NATS allows itself a share of the space that is free at its start, which a backlog makes too small for the stream.
  config: 'jetstream { max_file_store: %s, max_memory_store: 1M }'
  args: [--config=/config/server.conf, --store_dir=/data, --user=economizer, --pass=$(PASSWORD)]
  folder: /data
mongodb:
  port: 27017
  url: mongodb://economizer:%s@%s/economizer?authSource=admin
  args: [--wiredTigerCacheSizeGB=0.5]
  env:
    - { name: MONGO_INITDB_ROOT_USERNAME, value: economizer }
    - { name: MONGO_INITDB_ROOT_PASSWORD, value: $(PASSWORD) }
    # The image sets 0, with which MongoDB 8 refuses to start on Linux 6.19 and later.
    - { name: GLIBC_TUNABLES, value: glibc.pthread.rseq=1 }
  folder: /data/db
# Lost jobs are added again, so it needs no disk.
redis:
  port: 6379
  url: redis://:%s@%s
  args: [--save, '', --requirepass, $(PASSWORD)]
