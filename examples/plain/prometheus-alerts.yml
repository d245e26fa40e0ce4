# Alert rules to start from. Fit the thresholds to your queues. See docs/monitoring.md.
groups:
  # From the dashboard's /metrics or from SourceMetrics. Several processes may report the same figure, hence max.
  - name: holdfast-sources
    rules:
      - alert: HoldfastNoWorker
        expr: >-
          max by (source, group) (holdfast_workers) == 0
          and max by (source, group) (holdfast_jobs{state=~"ready|upstream|lag"}) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Jobs wait in {{ $labels.source }} {{ $labels.group }}, and no live worker serves it"
      - alert: HoldfastJobsWaitTooLong
        expr: max by (source) (holdfast_oldest_age_seconds) > 600 unless max by (source) (holdfast_paused) == 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "A job of {{ $labels.source }} has waited {{ $value | humanizeDuration }}. Ask: holdfast why"
      - alert: HoldfastPausedTooLong
        expr: max by (source) (holdfast_paused) == 1
        for: 2h
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.source }} is still paused"
      - alert: HoldfastDeadLettersGrow
        expr: max by (source, group) (delta(holdfast_jobs{state="dead"}[15m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Jobs of {{ $labels.source }} {{ $labels.group }} fail for good. Ask: holdfast dead causes"
      - alert: HoldfastManyRetries
        expr: max by (source, group) (rate(holdfast_events_total{event="retried"}[10m])) > 1
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "More than one job of {{ $labels.source }} {{ $labels.group }} fails each second"
      - alert: HoldfastWorkersDie
        expr: max by (source, group) (increase(holdfast_events_total{event=~"rescued|claimed"}[15m])) > 0
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "Jobs of {{ $labels.source }} {{ $labels.group }} are rescued from dead workers again and again"
      - alert: HoldfastPendingEntryStuck
        expr: max by (source, group) (holdfast_longest_idle_seconds) > 600
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "Nobody works on an entry of {{ $labels.source }} {{ $labels.group }}. Ask: holdfast pending"
      - alert: HoldfastUnreadable
        expr: max by (source, group) (holdfast_readable) == 0 or absent(holdfast_readable)
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "The counts of {{ $labels.source }} {{ $labels.group }} cannot be read. Ask: holdfast doctor"

  # From JobMetrics, in each process.
  - name: holdfast-processes
    rules:
      - alert: HoldfastRedisErrors
        expr: rate(holdfast_redis_errors_total[2m]) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "Calls from {{ $labels.instance }} to Redis fail: {{ $labels.kind }}"
      - alert: HoldfastLeasesLost
        expr: increase(holdfast_outcomes_total{outcome="leaseLost"}[15m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} stalled past its lease, so jobs of {{ $labels.source }} ran twice"
