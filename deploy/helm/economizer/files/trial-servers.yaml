# How the trial servers start. A `url` is filled with the password and then the address.
nats:
  port: 4222
  url: nats://economizer:%s@%s
  args: [--jetstream, --store_dir=/data, --user=economizer, --pass=$(PASSWORD)]
  folder: /data
mongodb:
  port: 27017
  url: mongodb://economizer:%s@%s/economizer?authSource=admin
  args: [--wiredTigerCacheSizeGB=0.5]
  env:
    - { name: MONGO_INITDB_ROOT_USERNAME, value: economizer }
    - { name: MONGO_INITDB_ROOT_PASSWORD, value: $(PASSWORD) }
  folder: /data/db
# Lost jobs are added again, so it needs no disk.
redis:
  port: 6379
  url: redis://:%s@%s
  args: [--save, '', --requirepass, $(PASSWORD)]
