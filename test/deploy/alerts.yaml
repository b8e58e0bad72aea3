rule_files: [../../deploy/helm/economizer/files/alerts.yaml]

tests:
  - name: a busy, healthy cluster with a short burst raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="economizer",instance="a"}', values: 1x20 0 0 1x40 }
      - { series: 'up{job="other",instance="b"}', values: 0x60 }
      - { series: economizer_queue_backlog, values: 0x20 5000x5 0x40 }
      - { series: 'economizer_learner_lag_events{learner="ledger"}', values: 0x20 5000x5 10x40 }
      - { series: 'economizer_batches_total{status="stored"}', values: 0+1000x60 }
      - { series: 'economizer_batches_total{status="refused"}', values: 0+10x60 }
      - { series: economizer_parked_batches, values: 0x60 }
      - { series: economizer_unreachable_servers, values: 0x20 1 1 0x40 }
      - { series: 'economizer_policy_lookup_seconds_bucket{le="0.01"}', values: 0+999x60 }
      - { series: 'economizer_policy_lookup_seconds_bucket{le="+Inf"}', values: 0+1000x60 }
      - { series: economizer_model_spend_usd_total, values: 0+0.01x60 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: [] }

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="economizer",namespace="a",instance="recorder-1"}', values: 0x60 }
      - { series: 'up{job="economizer",namespace="b",instance="recorder-2"}', values: 1x60 }
      - { series: 'economizer_queue_backlog{namespace="b",instance="recorder-2"}', values: 2000x60 }
      - { series: 'economizer_queue_backlog{namespace="b",instance="recorder-3"}', values: 2000x60 }
      - { series: 'economizer_learner_lag_events{learner="ledger"}', values: 5000x60 }
      - { series: 'economizer_learner_lag_events{learner="tool-stats"}', values: 3x60 }
      - { series: 'economizer_batches_total{status="stored"}', values: 0+900x60 }
      - { series: 'economizer_batches_total{status="refused"}', values: 0+100x60 }
      - { series: economizer_parked_batches, values: 2x60 }
      - { series: economizer_unreachable_servers, values: 1x60 }
      - { series: 'economizer_policy_lookup_seconds_bucket{le="0.01"}', values: 0+900x60 }
      - { series: 'economizer_policy_lookup_seconds_bucket{le="0.25"}', values: 0+1000x60 }
      - { series: 'economizer_policy_lookup_seconds_bucket{le="+Inf"}', values: 0+1000x60 }
      - { series: economizer_model_spend_usd_total, values: 0+0.1x60 }
    promql_expr_test:
      - expr: count by (alertname, namespace, learner) (ALERTS{alertstate="firing"})
        eval_time: 1h
        exp_samples:
          - { value: 1, labels: '{alertname="EconomizerReplicaDown",namespace="a"}' }
          - { value: 1, labels: '{alertname="EconomizerNoRecorder",namespace="a"}' }
          - { value: 1, labels: '{alertname="EconomizerQueueBacklog",namespace="b"}' }
          - { value: 1, labels: '{alertname="EconomizerLearnerBehind",learner="ledger"}' }
          - { value: 1, labels: '{alertname="EconomizerBatchesNotStored"}' }
          - { value: 1, labels: '{alertname="EconomizerServerUnreachable"}' }
          - { value: 1, labels: '{alertname="EconomizerParkedBatches"}' }
          - { value: 1, labels: '{alertname="EconomizerSlowLookups"}' }
          - { value: 1, labels: '{alertname="EconomizerModelSpendRising"}' }
    alert_rule_test:
      - alertname: EconomizerBatchesNotStored
        eval_time: 1h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: 10% of batches are not stored. }
