# promtool test rules deploy/prometheus/alerts.test.yml
# Each alert has a case that fires and a near miss that does not. Samples are a minute apart.
rule_files: [alerts.yml]

tests:
  - name: one replica goes, and then the other
    interval: 1m
    input_series:
      - { series: 'up{job="ringmill", instance="a"}', values: 1 0x20 }
      - { series: 'up{job="ringmill", instance="b"}', values: 1x9 0x10 }
      - { series: 'up{job="other", instance="c"}', values: 1x20 }
    alert_rule_test:
      - { alertname: RingmillReplicaDown, eval_time: 2m }
      - alertname: RingmillReplicaDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, job: ringmill, instance: a }
            exp_annotations: { summary: "a does not answer, though other replicas do." }
      - { alertname: RingmillDown, eval_time: 10m }
      - alertname: RingmillDown
        eval_time: 11m
        exp_alerts: &down
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No replica answers. }
      - { alertname: RingmillReplicaDown, eval_time: 15m }

  - name: discovery finds no replica
    interval: 1m
    alert_rule_test:
      - { alertname: RingmillDown, eval_time: 1m, exp_alerts: *down }

  - name: crash loops, beside one restart of a server with four workers
    interval: 1m
    input_series:
      - { series: 'process_cpu_seconds_total{job="ringmill", instance="a"}', values: 9 1 9 1 9 1 }
      - { series: 'ringmill_workers{job="ringmill", instance="a"}', values: 1x5 }
      - { series: 'process_cpu_seconds_total{job="ringmill", instance="b", pid="1"}', values: "1" }
      - { series: 'process_cpu_seconds_total{job="ringmill", instance="b", pid="2"}', values: _ 1 }
      - { series: 'process_cpu_seconds_total{job="ringmill", instance="b", pid="3"}', values: _ _ 1 }
      - { series: 'process_cpu_seconds_total{job="ringmill", instance="b", pid="4"}', values: _x5 1 }
      - { series: 'ringmill_workers{job="ringmill", instance="b"}', values: 1x5 }
      - { series: 'process_cpu_seconds_total{job="ringmill", instance="c", pid="1"}', values: 9 1x4 }
      - { series: 'process_cpu_seconds_total{job="ringmill", instance="c", pid="2"}', values: 9 1x4 }
      - { series: 'process_cpu_seconds_total{job="ringmill", instance="c", pid="3"}', values: 9 1x4 }
      - { series: 'process_cpu_seconds_total{job="ringmill", instance="c", pid="4"}', values: 9 1x4 }
      - { series: 'ringmill_workers{job="ringmill", instance="c"}', values: 4x5 }
    alert_rule_test:
      - { alertname: RingmillRestarting, eval_time: 4m }
      - alertname: RingmillRestarting
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, job: ringmill, instance: a }
            exp_annotations: { summary: Workers of a restarted 3 times in 15 minutes. }
          - exp_labels: { severity: warning, job: ringmill, instance: b }
            exp_annotations: { summary: Workers of b restarted 3 times in 15 minutes. }

  - name: errors and full queues count, and the callers' own mistakes do not
    interval: 1m
    input_series:
      - { series: 'ringmill_requests_total{engine="xnet", status="OK"}', values: 0+88x20 }
      - { series: 'ringmill_requests_total{engine="xnet", status="INTERNAL"}', values: 0+2x20 }
      - { series: 'ringmill_requests_total{engine="xnet", status="RESOURCE_EXHAUSTED"}', values: 0+10x20 }
      - { series: 'ringmill_overloads_total{engine="xnet"}', values: 0+10x20 }
      - { series: 'ringmill_requests_total{engine="ntt", status="INTERNAL"}', values: 0+1x20 }
      - { series: 'ringmill_requests_total{engine="ntt", status="INVALID_ARGUMENT"}', values: 0+99x20 }
      - { series: 'ringmill_requests_total{engine="ntt", status="RESOURCE_EXHAUSTED"}', values: 0+99x20 }
      - { series: 'ringmill_overloads_total{engine="ntt"}', values: 0+9x20 }
      - { series: 'ringmill_requests_total{engine="idle", status="INTERNAL"}', values: 7x20 }
      - { series: 'ringmill_overloads_total{engine="idle"}', values: 7x20 }
    alert_rule_test:
      - { alertname: RingmillServerErrors, eval_time: 5m }
      - alertname: RingmillServerErrors
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, engine: xnet }
            exp_annotations: { summary: 2% of requests to xnet fail. See the log. }
      - { alertname: RingmillOverloaded, eval_time: 5m }
      - alertname: RingmillOverloaded
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, engine: xnet }
            exp_annotations: { summary: 10% of requests to xnet find its queue full. }

  - name: software slows down after a quarter of an hour, and a simulator is always slow
    interval: 1m
    input_series:
      - series: ringmill_request_duration_seconds_bucket{engine="software", operation="decaps", le="0.1"}
        values: 0+100x14 1500x20
      - series: ringmill_request_duration_seconds_bucket{engine="software", operation="decaps", le="0.5"}
        values: 0+100x35
      - series: ringmill_request_duration_seconds_bucket{engine="software", operation="decaps", le="+Inf"}
        values: 0+100x35
      - series: ringmill_request_duration_seconds_bucket{engine="xnet", operation="decaps", le="+Inf"}
        values: 0+100x35
    alert_rule_test:
      - { alertname: RingmillSlow, eval_time: 20m }
      - alertname: RingmillSlow
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The p99 of encapsulation and decapsulation in software is 496ms.

  - name: one engine stays out, one keeps failing, and one fails once
    interval: 1m
    input_series:
      - { series: 'ringmill_engine_healthy{instance="a", engine="xnet"}', values: 1 0x20 }
      - { series: 'ringmill_engine_healthy{instance="a", engine="ntt"}', values: 1 1 1 0 1x20 }
      - { series: 'ringmill_spills_total{engine="ntt", reason="fault"}', values: 0 0 0 1x20 }
      - { series: 'ringmill_spills_total{engine="ntt", reason="queue_full"}', values: 0+50x20 }
      - { series: 'ringmill_spills_total{engine="ntru", reason="fault"}', values: 0+1x20 }
    alert_rule_test:
      - alertname: RingmillEngineOut
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, engine: xnet }
            exp_annotations: { summary: xnet is out of service on a. GET /v1/engines says why. }
      - { alertname: RingmillEngineFaulting, eval_time: 5m }
      - alertname: RingmillEngineFaulting
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, engine: ntru }
            exp_annotations: { summary: "ntru keeps failing, and other engines answer in its place." }

  - name: a mismatch from before the first scrape fires until the replica restarts
    interval: 1m
    input_series:
      - { series: 'ringmill_shadow_mismatches_total{instance="a", engine="xnet"}', values: 1x30 0 }
      - { series: 'ringmill_shadow_mismatches_total{instance="a", engine="ntt"}', values: 0x31 }
    alert_rule_test:
      - alertname: RingmillShadowMismatch
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, engine: xnet }
            exp_annotations:
              summary: As a shadow on a, xnet gave another result. One of the two engines is wrong.
      - { alertname: RingmillShadowMismatch, eval_time: 31m }

  - name: tokens stay unreadable, while a certificate is renewed in two steps
    interval: 1m
    input_series:
      - { series: 'ringmill_reload_failing{instance="a", what="tokens"}', values: 0 1x5 0 }
      - { series: 'ringmill_reload_failing{instance="a", what="certificates"}', values: 0 0 1 1 0x5 }
    alert_rule_test:
      - { alertname: RingmillReloadFailing, eval_time: 2m }
      - alertname: RingmillReloadFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, what: tokens }
            exp_annotations:
              summary: a cannot reload its tokens, so the old ones are in force. See reload_failed in the log.
      - { alertname: RingmillReloadFailing, eval_time: 7m }

  - name: one log sticks and then overflows, and another is only busy
    interval: 1m
    input_series:
      - { series: 'ringmill_log_stalled_seconds{instance="a"}', values: 0+60x5 0x25 }
      - { series: 'ringmill_log_stalled_seconds{instance="b"}', values: 0.1 0.1 5 0.1x25 }
      - { series: 'ringmill_log_lines_lost_total{instance="a"}', values: 0x4 900x25 }
      - { series: 'ringmill_log_lines_lost_total{instance="b"}', values: 0x30 }
    alert_rule_test:
      - alertname: RingmillLogStalled
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: a cannot write its log. Check the disk, or whatever reads standard error.
      - { alertname: RingmillLogLinesLost, eval_time: 4m }
      - alertname: RingmillLogLinesLost
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: "a has dropped lines of its log, so the audit log has a gap." }
      - { alertname: RingmillLogLinesLost, eval_time: 25m }

  - name: one replica loses its key store, and another only blinks
    interval: 1m
    input_series:
      - { series: 'ringmill_key_store_up{instance="a"}', values: 1 0x4 1x3 }
      - { series: 'ringmill_key_store_up{instance="b"}', values: 1 1 0 1x6 }
    alert_rule_test:
      - { alertname: RingmillKeyStoreDown, eval_time: 1m }
      - alertname: RingmillKeyStoreDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: a cannot use its key store. See key_store_failed in the log. }
      - { alertname: RingmillKeyStoreDown, eval_time: 7m }

  - name: a certificate has a week left and is then renewed, and another has a month
    interval: 1m
    input_series:
      - { series: 'ringmill_certificate_expiry_timestamp_seconds{instance="a"}', values: 605700x20 9000000x5 }
      - { series: 'ringmill_certificate_expiry_timestamp_seconds{instance="b"}', values: 2592000x26 }
    alert_rule_test:
      - alertname: RingmillCertificateExpiring
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: The certificate of a has 7d 0h 0m 0s left. }
      - { alertname: RingmillCertificateExpiring, eval_time: 23m }
