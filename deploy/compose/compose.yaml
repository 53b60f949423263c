# Kafka, TimescaleDB, Grafana and the services on one machine. Each password must be given, in a file .env beside this:
#   for name in KAFKA POSTGRES WRITER READER GRAFANA; do echo "${name}_PASSWORD=$(openssl rand -hex 16)"; done >.env
# The ports are on the loopback address alone, since there is no TLS here.
name: jobmeter

x-service: &service
  image: jobmeter
  build: { context: ../.., dockerfile: deploy/compose/Dockerfile }
  pull_policy: build
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, curl, --silent, --fail, "http://127.0.0.1:9450/health"]
    start_period: 2m

x-common: &common
  JOBMETER_METRICS_ADDRESS: 0.0.0.0:9450

x-kafka: &kafka
  JOBMETER_KAFKA_BOOTSTRAP_SERVERS: kafka:9093
  JOBMETER_KAFKA_SECURITY_PROTOCOL: SASL_PLAINTEXT
  JOBMETER_KAFKA_SASL_MECHANISM: PLAIN
  JOBMETER_KAFKA_SASL_JAAS_CONFIG: >-
    org.apache.kafka.common.security.plain.PlainLoginModule required
    username="jobmeter" password="${KAFKA_PASSWORD:?}";

x-database: &database
  JOBMETER_DATABASE_URL: jdbc:postgresql://database/jobmeter
  JOBMETER_DATABASE_USER: jobmeter
  JOBMETER_DATABASE_PASSWORD: ${WRITER_PASSWORD:?}
  JOBMETER_COST_CURRENCY: ${COST_CURRENCY:-}
  JOBMETER_COST_GPU_HOUR: ${COST_GPU_HOUR:-}
  JOBMETER_COST_KWH: ${COST_KWH:-}

x-login: &login >-
  org.apache.kafka.common.security.plain.PlainLoginModule required
  username="jobmeter" password="${KAFKA_PASSWORD:?}" user_jobmeter="${KAFKA_PASSWORD:?}";

services:
  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: OUTSIDE://:9092,INSIDE://:9093,CONTROLLER://127.0.0.1:9094
      KAFKA_ADVERTISED_LISTENERS: OUTSIDE://127.0.0.1:9092,INSIDE://kafka:9093
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: OUTSIDE:SASL_PLAINTEXT,INSIDE:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9094
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_SASL_MECHANISM_INTER_BROKER_PROTOCOL: PLAIN
      KAFKA_LISTENER_NAME_INSIDE_PLAIN_SASL_JAAS_CONFIG: *login
      KAFKA_LISTENER_NAME_OUTSIDE_PLAIN_SASL_JAAS_CONFIG: *login
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1

  database:
    image: timescale/timescaledb:2.24.0-pg17
    restart: unless-stopped
    shm_size: 1gb
    ports: ["127.0.0.1:5432:5432"]
    volumes:
      - database:/var/lib/postgresql/data
      - ../roles.sql:/docker-entrypoint-initdb.d/100-roles.sql:ro
      - ./passwords.sql:/docker-entrypoint-initdb.d/101-passwords.sql:ro
    environment:
      POSTGRES_DB: jobmeter
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      WRITER_PASSWORD: ${WRITER_PASSWORD:?}
      READER_PASSWORD: ${READER_PASSWORD:?}
      TIMESCALEDB_TELEMETRY: "off"
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 5s

  grafana:
    image: grafana/grafana:12.2.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ../../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../../grafana/dashboards:/etc/grafana/jobmeter:ro
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/jobmeter/cluster.json
      JOBMETER_DB_HOST: database:5432
      JOBMETER_DB_PASSWORD: ${READER_PASSWORD:?}
      JOBMETER_DB_SSLMODE: disable

  account:
    <<: *service
    command: [account]
    volumes: ["account:/var/lib/jobmeter"]
    environment:
      <<: [*common, *kafka]

  store:
    <<: *service
    command: [store]
    depends_on: { database: { condition: service_healthy } }
    environment:
      <<: [*common, *kafka, *database]

  mail:
    <<: *service
    profiles: [mail]
    command: [mail]
    depends_on: { database: { condition: service_healthy } }
    environment:
      <<: [*common, *database]
      JOBMETER_MAIL_SERVER: ${MAIL_SERVER:-}
      JOBMETER_MAIL_DOMAIN: ${MAIL_DOMAIN:-}
      JOBMETER_MAIL_USER: ${MAIL_USER:-}
      JOBMETER_MAIL_PASSWORD: ${MAIL_PASSWORD:-}

  simulate:
    <<: *service
    profiles: [simulated]
    command: [simulate]
    environment:
      <<: [*common, *kafka]

volumes: { kafka: {}, database: {}, grafana: {}, account: {} }
