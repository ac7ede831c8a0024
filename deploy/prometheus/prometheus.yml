global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: regbench-coordinator
    static_configs:
      - targets: ["coordinator:7421"]
  - job_name: regbench-worker
    dns_sd_configs:
      - {names: [worker], type: A, port: 7423}
