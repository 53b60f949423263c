-- Run as a superuser in an empty database, before `jobmeter store` first starts. It can be repeated.
--   jobmeter          the writer, for `store` and `mail`
--   jobmeter_reader   reads everything: Grafana, and administrators who are made members
--   jobmeter_viewer   its members log in as themselves, and see their own jobs
DO $$
BEGIN
    IF to_regrole('jobmeter') IS NULL THEN CREATE ROLE jobmeter LOGIN; END IF;
    IF to_regrole('jobmeter_reader') IS NULL THEN CREATE ROLE jobmeter_reader LOGIN; END IF;
    IF to_regrole('jobmeter_viewer') IS NULL THEN CREATE ROLE jobmeter_viewer; END IF;
    IF current_setting('timescaledb.disable_load', true) = 'off' THEN
        CREATE EXTENSION IF NOT EXISTS timescaledb SCHEMA public;
    END IF;
    EXECUTE format('REVOKE ALL ON DATABASE %I FROM PUBLIC', current_database());
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO jobmeter_reader, jobmeter_viewer', current_database());
    EXECUTE format('GRANT ALL ON DATABASE %I TO jobmeter', current_database());
END $$;

CREATE SCHEMA IF NOT EXISTS jobmeter_data AUTHORIZATION jobmeter;
GRANT USAGE ON SCHEMA jobmeter_data TO jobmeter_reader;
ALTER ROLE jobmeter_reader SET default_transaction_read_only = on;
ALTER ROLE jobmeter_reader SET jit = off;
