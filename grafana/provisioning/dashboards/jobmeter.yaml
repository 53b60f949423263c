apiVersion: 1
providers:
  - name: jobmeter
    folder: jobmeter
    type: file
    options:
      path: /etc/grafana/jobmeter
