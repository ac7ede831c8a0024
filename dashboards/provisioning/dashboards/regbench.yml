apiVersion: 1

providers:
  - name: regbench
    folder: regbench
    type: file
    options:
      path: /usr/share/regbench/dashboards
