# Ringmill's alerts. The servers' scrape job must be named `ringmill`.
groups:
  - name: ringmill
    rules:
      - alert: RingmillDown
        expr: absent(up{job="ringmill"} == 1)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: No replica answers.

      - alert: RingmillReplicaDown
        expr: up{job="ringmill"} == 0 and on (job) up{job="ringmill"} == 1
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} does not answer, though other replicas do."

      # A lone process restarts as the same series, and a worker as a new one with another `pid`.
      - alert: RingmillRestarting
        expr: |
          sum by (job, instance) (resets(process_cpu_seconds_total{job="ringmill"}[15m]) + 1)
            - on (job, instance) ringmill_workers
            >= on (job, instance) 3 * ringmill_workers
        labels:
          severity: warning
        annotations:
          summary: "Workers of {{ $labels.instance }} restarted {{ $value }} times in 15 minutes."

      - alert: RingmillServerErrors
        expr: |
          sum by (job, engine) (rate(ringmill_requests_total{status=~"INTERNAL|UNAVAILABLE|DATA_LOSS"}[5m]))
            / sum by (job, engine) (rate(ringmill_requests_total[5m]))
            > 0.01
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests to {{ $labels.engine }} fail. See the log."

      - alert: RingmillOverloaded
        expr: |
          sum by (job, engine) (rate(ringmill_overloads_total[5m]))
            / sum by (job, engine) (rate(ringmill_requests_total[5m]))
            > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests to {{ $labels.engine }} find its queue full."

      # Simulations are slow by nature, and the time of arithmetic depends on its operands.
      - alert: RingmillSlow
        expr: |
          histogram_quantile(0.99, sum by (job, le) (
            rate(ringmill_request_duration_seconds_bucket{engine="software", operation=~"encaps|decaps"}[5m])
          )) > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The p99 of encapsulation and decapsulation in software is {{ $value | humanizeDuration }}."

      - alert: RingmillEngineOut
        expr: ringmill_engine_healthy == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.engine }} is out of service on {{ $labels.instance }}. GET /v1/engines says why."

      # An engine that mends at once is never seen to be out, and a route hides its faults from callers.
      - alert: RingmillEngineFaulting
        expr: sum by (job, engine) (rate(ringmill_spills_total{reason="fault"}[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.engine }} keeps failing, and other engines answer in its place."

      # The count, not its increase, which would miss a mismatch from before the first scrape.
      - alert: RingmillShadowMismatch
        expr: ringmill_shadow_mismatches_total > 0
        labels:
          severity: critical
        annotations:
          summary: "As a shadow on {{ $labels.instance }}, {{ $labels.engine }} gave another result. One of the two engines is wrong."

      # A certificate and its key may disagree for a moment while they are renewed.
      - alert: RingmillReloadFailing
        expr: ringmill_reload_failing == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot reload its {{ $labels.what }}, so the old ones are in force. See reload_failed in the log."

      - alert: RingmillKeyStoreDown
        expr: ringmill_key_store_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot use its key store. See key_store_failed in the log."

      - alert: RingmillCertificateExpiring
        expr: ringmill_certificate_expiry_timestamp_seconds - time() < 14 * 24 * 3600
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The certificate of {{ $labels.instance }} has {{ $value | humanizeDuration }} left."

      - alert: RingmillLogStalled
        expr: ringmill_log_stalled_seconds > 2
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot write its log. Check the disk, or whatever reads standard error."

      - alert: RingmillLogLinesLost
        expr: increase(ringmill_log_lines_lost_total[15m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} has dropped lines of its log, so the audit log has a gap."
