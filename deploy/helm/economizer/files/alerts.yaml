# Prometheus rules, for services scraped as the job "economizer". docs/operations.md says what to do about each alert.
groups:
  - name: economizer
    rules:
      - alert: EconomizerReplicaDown
        expr: up{job="economizer"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} has not answered for 5 minutes.'

      - alert: EconomizerNoRecorder
        expr: max by (namespace) (up{job="economizer"}) unless on (namespace) economizer_queue_backlog
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: No recorder reports, so no trace is stored.

      - alert: EconomizerServerUnreachable
        expr: max by (namespace) (economizer_unreachable_servers) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A service cannot reach NATS, MongoDB or Redis. Its /readyz says which.

      - alert: EconomizerQueueBacklog
        expr: max by (namespace) (economizer_queue_backlog) > 1000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value }} batches wait for a recorder.'

      - alert: EconomizerLearnerBehind
        expr: max by (namespace, learner) (economizer_learner_lag_events) > 1000
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.learner }} has {{ $value }} events to read, so policies are stale.'

      - alert: EconomizerBatchesNotStored
        expr: |
          sum by (namespace) (rate(economizer_batches_total{status!="stored"}[10m]))
            / sum by (namespace) (rate(economizer_batches_total[10m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of batches are not stored.'

      - alert: EconomizerParkedBatches
        expr: max by (namespace) (economizer_parked_batches) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value }} batches are parked, and will expire unless they are retried.'

      - alert: EconomizerSlowLookups
        expr: |
          histogram_quantile(0.99, sum by (namespace, le) (rate(economizer_policy_lookup_seconds_bucket[5m]))) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One policy lookup in a hundred takes over 50 ms.

      # Relative, since the daily cap already bounds the total.
      - alert: EconomizerModelSpendRising
        expr: |
          sum by (namespace) (increase(economizer_model_spend_usd_total[1h])) > 1
            and sum by (namespace) (increase(economizer_model_spend_usd_total[1h]))
              > 5 * sum by (namespace) (increase(economizer_model_spend_usd_total[1d])) / 24
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Model calls cost over a dollar in the last hour, and over five times the day's average.
