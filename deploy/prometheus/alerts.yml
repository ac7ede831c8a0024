groups:
  - name: regbench
    rules:
      - alert: RegbenchDown
        expr: absent(regbench_database_up == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No coordinator is up with a database that answers.

      # Work that waits behind other work is no stall.
      - alert: RegbenchQueueStalled
        expr: >
          max(regbench_oldest_queued_task_age_seconds) > 900
          and max(max_over_time(regbench_busy_workers[15m])) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Tasks are queued, and no worker has taken one for 15 minutes.

      - alert: RegbenchWorkersLost
        expr: sum(increase(regbench_task_attempts_total{outcome="lost"}[30m])) > 3
        labels: {severity: warning}
        annotations:
          summary: Workers keep dying with tasks in hand.

      # One branch that does not compile is its author's business.
      - alert: RegbenchBuildsFailing
        expr: >
          sum(increase(regbench_builds_total{outcome="failed"}[1h])) > 3
          and sum(increase(regbench_builds_total{outcome="succeeded"}[1h])) == 0
        labels: {severity: warning}
        annotations:
          summary: Every build of the last hour has failed.

      - alert: RegbenchRegressionOnMain
        expr: max(regbench_main_recent_regressions) > 0
        labels: {severity: info}
        annotations:
          summary: A pass has become slower on main. `regbench history` names the commit.
