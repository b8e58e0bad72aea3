image:
  # Build it from deploy/Dockerfile, and push it to your registry.
  repository: economizer
  # By default the chart's appVersion.
  tag: ''
  # sha256:…; it pins the image, whatever the tag.
  digest: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret of yours. It supplies each of these keys that the values below leave empty: ECONOMIZER_ADMIN_TOKEN,
# ECONOMIZER_NATS_URL, ECONOMIZER_MONGODB_URL, ECONOMIZER_REDIS_URL and, where needed, ECONOMIZER_MODEL_KEY and
# ECONOMIZER_OIDC_CLIENT_SECRET.
existingSecret: ''

# Without this and existingSecret, the first install makes one and upgrades keep it.
adminToken: ''

servers:
  natsUrl: ''
  mongodbUrl: ''
  redisUrl: ''

trial:
  # Starts one server, without replicas or backups, for each URL left empty above.
  enabled: false
  storageClass: ''
  nats: { image: 'nats:2.10', storage: 2Gi, memory: 256Mi }
  mongodb: { image: 'mongo:8.0.30', storage: 20Gi, memory: 1536Mi }
  redis: { image: 'valkey/valkey:8.1', memory: 128Mi }

# Optional: each lever works without a model, and does more with one.
model:
  name: ''
  # The base URL of its API. Without it, Anthropic's.
  url: ''
  # anthropic or openai; by default openai where a URL is set.
  api: ''
  key: ''
  dailyUsd: 5
  perMinute: 60

# Where people and jobs reach the api. By default https:// and ingress.host.
publicUrl: ''

# docs/reference/security.md explains each of these.
oidc:
  # The CI jobs and pods that need no stored secret: [{ kind: github, repos: [github.com/acme/*], trusted: true }]
  jobs: []
  # The provider through which people sign in. Its redirect URI is publicUrl and /v1/sign-in/callback.
  issuer: ''
  clientId: ''
  clientSecret: ''
  # Besides openid; by default email and profile.
  scopes: []
  # Of everybody whom no group rule fits: [adapter, viewer]
  roles: []
  # The first that fits counts: [{ group: platform, roles: [admin] }]
  groups: []
  groupsClaim: ''

# Any variable that is not set above, for every service: { ECONOMIZER_RETENTION_DAYS: 30 }
env: {}
# The same, from Secrets or ConfigMaps: [{ secretRef: { name: more } }]
envFrom: []

# For the services' pods, as a cloud's workload identity needs. Without a name or `create`, the namespace's default.
serviceAccount:
  create: false
  name: ''
  annotations: {}

# For every service. An entry of `services` overrides any part of it.
defaults:
  replicas: 2
  # Above `replicas`, the service is scaled between the two.
  maxReplicas: 6
  resources:
    requests: { cpu: 100m, memory: 192Mi }
    limits: { memory: 512Mi }
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ''
  # Such as a private CA, or the file that ECONOMIZER_NATS_CREDS names.
  extraVolumes: []
  extraVolumeMounts: []

services:
  api: { resources: { requests: { cpu: 250m } } }
  recorder: { resources: { requests: { cpu: 250m } } }
  skill-proposer: {}
  detector-evaluator: {}
  tool-stats: {}
  loop-judge: {}
  ledger: {}

autoscaling:
  cpuPercent: 80
  # Where KEDA is installed and this names a Prometheus that scrapes the services, all but the api scale on their lag.
  # After emptying it again, run `helm upgrade` twice: Kubernetes deletes the autoscalers that KEDA owned with its objects.
  prometheusUrl: ''
  batchesPerRecorder: 200
  eventsPerLearner: 1000

ingress:
  # Setting it creates the Ingress.
  host: ''
  className: ''
  # The certificate; by default RELEASE-economizer-tls. Tokens are never served without TLS.
  tlsSecret: ''
  annotations: {}

networkPolicy:
  enabled: true
  # Who may reach the api. Empty means anyone, since agents run in many namespaces.
  apiFrom: []
  # Who may read every service's metrics.
  metricsFrom:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
  # Where the services may connect, besides DNS and the trial servers. Empty means anywhere.
  egress: []

# Where the Prometheus operator is installed, a PodMonitor and the alert rules are created, with these labels.
monitoring:
  enabled: true
  labels: {}
  # A Secret of yours whose key `token` is a viewer's token for all repositories. With it, spend and budgets are scraped too.
  viewerTokenSecret: ''
