# The smallest install: one replica of everything, with servers of its own.
trial: { enabled: true }
defaults: { replicas: 1, maxReplicas: 1 }
