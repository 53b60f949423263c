# Grafana fills in the variables from its own environment.
apiVersion: 1
datasources:
  - name: jobmeter
    uid: jobmeter
    type: grafana-postgresql-datasource
    url: $JOBMETER_DB_HOST
    user: jobmeter_reader
    secureJsonData:
      password: $JOBMETER_DB_PASSWORD
    jsonData:
      database: jobmeter
      sslmode: $JOBMETER_DB_SSLMODE
      postgresVersion: 1500
      timescaledb: false # The dashboards are the same with and without it.
