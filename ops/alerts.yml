# Prometheus rules. Each alert has a section of the same name in docs/runbook.md.
# ops/alerts.test.yml tests them: promtool test rules ops/alerts.test.yml
# They expect the scrape job to be called `breakwater`.
groups:
  - name: breakwater
    rules:
      - alert: BreakwaterInstanceDown
        expr: up{job="breakwater"} == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Prometheus cannot scrape {{ $labels.instance }}.'
          runbook: docs/runbook.md#breakwaterinstancedown

      - alert: BreakwaterNoInstances
        expr: absent(up{job="breakwater"})
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Prometheus finds no instance to scrape, so no other alert can fire.'
          runbook: docs/runbook.md#breakwaternoinstances

      - alert: BreakwaterPostgresUnreachable
        expr: breakwater_breaker_open{service="postgres"} == 1 or ignoring (service) breakwater_poll_age_seconds > 5
        for: 15s
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.instance }} cannot reach Postgres. Writes fail, and reads are stale.'
          runbook: docs/runbook.md#breakwaterpostgresunreachable

      - alert: BreakwaterWritesFailing
        # `unless`, because an instance on which no write has succeeded has no breakwater_mutations_total.
        expr: >-
          sum without (code) (increase(breakwater_mutation_failures_total[5m])) > 2
          unless sum without (code) (increase(breakwater_mutation_failures_total[5m]))
          < 0.05 * sum without (field, outcome, replayed) (increase(breakwater_mutations_total[5m]))
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Writes are failing on {{ $labels.instance }}.'
          runbook: docs/runbook.md#breakwaterwritesfailing

      - alert: BreakwaterJobFailing
        expr: breakwater_job_failures_in_a_row >= 3
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'The background job "{{ $labels.name }}" keeps failing on {{ $labels.instance }}.'
          runbook: docs/runbook.md#breakwaterjobfailing

      - alert: BreakwaterStaleAnswers
        expr: rate(breakwater_stale_answers_total[1m]) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} keeps serving answers that it cannot confirm.'
          runbook: docs/runbook.md#breakwaterstaleanswers

      - alert: BreakwaterRedisUnreachable
        expr: breakwater_breaker_open{service="redis"} == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} is working without Redis.'
          runbook: docs/runbook.md#breakwaterredisunreachable

      - alert: BreakwaterGateRefusing
        expr: rate(breakwater_gate_refusals_total[1m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.instance }} is refusing {{ $labels.lane }} work to protect Postgres.'
          runbook: docs/runbook.md#breakwatergaterefusing

      - alert: BreakwaterOverloaded
        expr: rate(breakwater_requests_shed_total[1m]) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.instance }} is shedding requests.'
          runbook: docs/runbook.md#breakwateroverloaded

      - alert: BreakwaterSlowRequests
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(breakwater_request_duration_seconds_bucket{answer="executed"}[2m]))) > 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'One executed request in a hundred takes over a second on {{ $labels.instance }}.'
          runbook: docs/runbook.md#breakwaterslowrequests

      - alert: BreakwaterUnexpectedErrors
        expr: increase(breakwater_errors_total{code="INTERNAL_SERVER_ERROR"}[5m]) > 0
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} has masked an unexpected error.'
          runbook: docs/runbook.md#breakwaterunexpectederrors

      - alert: BreakwaterRefreshesFailing
        expr: increase(breakwater_refresh_failures_total[5m]) > 3
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'Background refreshes of {{ $labels.loader }} are failing on {{ $labels.instance }}.'
          runbook: docs/runbook.md#breakwaterrefreshesfailing

      - alert: BreakwaterChangeLogGaps
        expr: increase(breakwater_log_gaps_total[10m]) > 3
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} keeps voiding its caches.'
          runbook: docs/runbook.md#breakwaterchangeloggaps

      - alert: BreakwaterCachedValueWasWrong
        expr: increase(breakwater_audit_mismatches_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: 'The loader {{ $labels.loader }} served a value that Postgres does not have.'
          runbook: docs/runbook.md#breakwatercachedvaluewaswrong

      - alert: BreakwaterTableUntracked
        expr: breakwater_untracked_tables > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'A table has lost its trigger, so {{ $labels.instance }} caches nothing that reads it.'
          runbook: docs/runbook.md#breakwatertableuntracked

      - alert: BreakwaterClockOff
        expr: abs(breakwater_clock_offset_seconds) > 5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'The clocks of {{ $labels.instance }} and Postgres are over five seconds apart.'
          runbook: docs/runbook.md#breakwaterclockoff

      - alert: BreakwaterBloomFilterBypassed
        expr: breakwater_bloom_ready == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'The filter for {{ $labels.filter }} is not in use on {{ $labels.instance }}.'
          runbook: docs/runbook.md#breakwaterbloomfilterbypassed

      - alert: BreakwaterRateLimiting
        expr: rate(breakwater_errors_total{code="RATE_LIMITED"}[2m]) > ignoring (code) (0.05 * sum without (answer) (rate(breakwater_requests_total[2m])))
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} rate-limits more than one request in twenty.'
          runbook: docs/runbook.md#breakwaterratelimiting

      - alert: BreakwaterWebhookLagging
        expr: max by (receiver) (breakwater_webhook_lag_seconds) > 300
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'Webhooks to {{ $labels.receiver }} are over five minutes behind.'
          runbook: docs/runbook.md#breakwaterwebhooklagging

      - alert: BreakwaterWebhookBacklogAging
        expr: max by (receiver) (breakwater_webhook_retention_used_ratio) > 0.1
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: 'Events for {{ $labels.receiver }} will be deleted unless it takes them.'
          runbook: docs/runbook.md#breakwaterwebhookbacklogaging
