# promtool test rules ops/alerts.test.yml
# A check without exp_alerts expects none.
rule_files: [alerts.yml]
tests:
  - name: every instance vanishes from discovery, and one comes back
    interval: 1m
    input_series:
      - series: up{job="breakwater", instance="a"}
        values: 1 1 stale _x5 1 1
      - series: up{job="breakwater", instance="b"}
        values: 1 stale
      - series: up{job="other", instance="c"}
        values: 1x10
    alert_rule_test:
      - { eval_time: 1m, alertname: BreakwaterNoInstances }
      - eval_time: 3m
        alertname: BreakwaterNoInstances
        exp_alerts:
          - exp_labels: { severity: critical, job: breakwater }
            exp_annotations:
              summary: Prometheus finds no instance to scrape, so no other alert can fire.
              runbook: docs/runbook.md#breakwaternoinstances
      - { eval_time: 8m, alertname: BreakwaterNoInstances }

  - name: writes fail, on an instance that had served some and on one that had not
    interval: 1m
    input_series:
      - series: breakwater_mutation_failures_total{instance="was-serving", code="UNAVAILABLE"}
        values: 0 0 0+20x5 100x10
      - series: breakwater_mutations_total{instance="was-serving", field="register", outcome="OK", replayed="false"}
        values: 0 100 200x5 200+100x10
      - series: breakwater_mutation_failures_total{instance="new", code="UNAVAILABLE"}
        values: 0 0 0+2x5 10x10
      - series: breakwater_mutation_failures_total{instance="one-failure", code="UNAVAILABLE"}
        values: 0 0 0 1x15
      - series: breakwater_mutation_failures_total{instance="few-of-many", code="UNAVAILABLE"}
        values: 0+2x18
      - series: breakwater_mutations_total{instance="few-of-many", field="register", outcome="OK", replayed="false"}
        values: 0+1000x18
    alert_rule_test:
      - { eval_time: 2m, alertname: BreakwaterWritesFailing }
      - eval_time: 5m
        alertname: BreakwaterWritesFailing
        exp_alerts:
          - exp_labels: { severity: critical, instance: was-serving }
            exp_annotations:
              summary: Writes are failing on was-serving.
              runbook: docs/runbook.md#breakwaterwritesfailing
          - exp_labels: { severity: critical, instance: new }
            exp_annotations:
              summary: Writes are failing on new.
              runbook: docs/runbook.md#breakwaterwritesfailing
      - { eval_time: 14m, alertname: BreakwaterWritesFailing }

  - name: a job keeps failing, and another fails now and then
    interval: 1m
    input_series:
      - series: breakwater_job_failures_in_a_row{instance="a", name="draw"}
        values: 0 60 120 180 0
      - series: breakwater_job_failures_in_a_row{instance="a", name="prune"}
        values: 0 1 2 0 1
    alert_rule_test:
      - { eval_time: 1m, alertname: BreakwaterJobFailing }
      - eval_time: 2m
        alertname: BreakwaterJobFailing
        exp_alerts:
          - exp_labels: { severity: critical, instance: a, name: draw }
            exp_annotations:
              summary: The background job "draw" keeps failing on a.
              runbook: docs/runbook.md#breakwaterjobfailing
      - { eval_time: 4m, alertname: BreakwaterJobFailing }

  - name: a table loses its trigger
    interval: 1m
    input_series:
      - series: breakwater_untracked_tables{instance="a"}
        values: 0 1 1 0
    alert_rule_test:
      - { eval_time: 0m, alertname: BreakwaterTableUntracked }
      - eval_time: 2m
        alertname: BreakwaterTableUntracked
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: A table has lost its trigger, so a caches nothing that reads it.
              runbook: docs/runbook.md#breakwatertableuntracked
      - { eval_time: 3m, alertname: BreakwaterTableUntracked }

  - name: a clock is fast or slow
    interval: 1m
    input_series:
      - series: breakwater_clock_offset_seconds{instance="fast"}
        values: 60x6
      - series: breakwater_clock_offset_seconds{instance="slow"}
        values: -60x6
      - series: breakwater_clock_offset_seconds{instance="right"}
        values: 0.2x6
    alert_rule_test:
      - { eval_time: 4m, alertname: BreakwaterClockOff }
      - eval_time: 5m
        alertname: BreakwaterClockOff
        exp_alerts:
          - exp_labels: { severity: warning, instance: fast }
            exp_annotations:
              summary: The clocks of fast and Postgres are over five seconds apart.
              runbook: docs/runbook.md#breakwaterclockoff
          - exp_labels: { severity: warning, instance: slow }
            exp_annotations:
              summary: The clocks of slow and Postgres are over five seconds apart.
              runbook: docs/runbook.md#breakwaterclockoff

  - name: a receiver's backlog has used a tenth of its time
    interval: 1m
    input_series:
      - series: breakwater_webhook_retention_used_ratio{instance="a", receiver="mail"}
        values: 0.11x11
      - series: breakwater_webhook_retention_used_ratio{instance="b", receiver="mail"}
        values: 0.11x11
      - series: breakwater_webhook_retention_used_ratio{instance="a", receiver="books"}
        values: 0.01x11
    alert_rule_test:
      - { eval_time: 9m, alertname: BreakwaterWebhookBacklogAging }
      - eval_time: 10m
        alertname: BreakwaterWebhookBacklogAging
        exp_alerts:
          - exp_labels: { severity: critical, receiver: mail }
            exp_annotations:
              summary: Events for mail will be deleted unless it takes them.
              runbook: docs/runbook.md#breakwaterwebhookbacklogaging
