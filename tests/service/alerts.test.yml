rule_files: [../../deploy/prometheus/alerts.yml]

tests:
  - name: a busy service, with a long queue and some broken branches
    interval: 1m
    input_series:
      - {series: regbench_database_up, values: 1x90}
      - {series: regbench_oldest_queued_task_age_seconds, values: 0+60x90}
      - {series: regbench_busy_workers, values: 2x90}
      - {series: 'regbench_task_attempts_total{outcome="lost"}', values: 0x70 1x20}
      - {series: 'regbench_builds_total{outcome="failed"}', values: 0+1x90}
      - {series: 'regbench_builds_total{outcome="succeeded"}', values: 0+1x90}
      - {series: regbench_main_recent_regressions, values: 0x90}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 80m, exp_samples: []}

  - name: everything goes wrong
    interval: 1m
    input_series:
      - {series: regbench_database_up, values: 0x90}
      - {series: regbench_oldest_queued_task_age_seconds, values: 0+60x90}
      - {series: regbench_busy_workers, values: 0x90}
      - {series: 'regbench_task_attempts_total{outcome="lost"}', values: 0+1x90}
      - {series: 'regbench_builds_total{outcome="failed"}', values: 0+1x90}
      - {series: 'regbench_builds_total{outcome="succeeded"}', values: 7x90}
      - {series: regbench_main_recent_regressions, values: 1x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="RegbenchDown"}', value: 1}
          - {labels: '{alertname="RegbenchQueueStalled"}', value: 1}
          - {labels: '{alertname="RegbenchWorkersLost"}', value: 1}
          - {labels: '{alertname="RegbenchBuildsFailing"}', value: 1}
          - {labels: '{alertname="RegbenchRegressionOnMain"}', value: 1}
