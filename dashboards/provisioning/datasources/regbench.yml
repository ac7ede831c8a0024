apiVersion: 1

datasources:
  - name: regbench results
    uid: regbench-postgres
    type: grafana-postgresql-datasource
    url: $REGBENCH_POSTGRES
    user: regbench_reader
    jsonData:
      database: regbench
      postgresVersion: 1500
      maxOpenConns: 10
      sslmode: disable
    secureJsonData:
      password: $READER_PASSWORD

  - name: regbench metrics
    uid: regbench-prometheus
    type: prometheus
    access: proxy
    url: $REGBENCH_PROMETHEUS
