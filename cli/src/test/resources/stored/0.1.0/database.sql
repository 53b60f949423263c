--
-- PostgreSQL database dump
--


-- Dumped from database version 17.5
-- Dumped by pg_dump version 17.10

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: jobmeter; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA jobmeter;


--
-- Name: jobmeter_data; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA jobmeter_data;


--
-- Name: epoch_ms(timestamp with time zone); Type: FUNCTION; Schema: jobmeter; Owner: -
--

CREATE FUNCTION jobmeter.epoch_ms(at timestamp with time zone) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (((date_part('epoch'::text, at) * (1000)::double precision))::bigint)::text;


--
-- Name: sees_all(); Type: FUNCTION; Schema: jobmeter; Owner: -
--

CREATE FUNCTION jobmeter.sees_all() RETURNS boolean
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN has_schema_privilege('jobmeter_data'::text, 'USAGE'::text);


--
-- Name: settled_at(timestamp with time zone); Type: FUNCTION; Schema: jobmeter; Owner: -
--

CREATE FUNCTION jobmeter.settled_at(period_start timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (period_start + '00:17:00'::interval);


--
-- Name: share(timestamp with time zone, timestamp with time zone, timestamp with time zone, timestamp with time zone); Type: FUNCTION; Schema: jobmeter; Owner: -
--

CREATE FUNCTION jobmeter.share(began timestamp with time zone, ended timestamp with time zone, since timestamp with time zone, until timestamp with time zone) RETURNS double precision
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN CASE WHEN (ended <= began) THEN ((((began >= since) AND (began < until)))::integer)::double precision ELSE (GREATEST((0)::double precision, date_part('epoch'::text, (LEAST(ended, until) - GREATEST(began, since)))) / date_part('epoch'::text, (ended - began))) END;


--
-- Name: want_mail(boolean, text); Type: FUNCTION; Schema: jobmeter; Owner: -
--

CREATE FUNCTION jobmeter.want_mail(wanted boolean, owner text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
    IF owner IS NULL OR NOT has_table_privilege(session_user, 'jobmeter_data.mail_opt_outs', 'INSERT') THEN
        owner := session_user;
    END IF;
    DELETE FROM jobmeter_data.mail_opt_outs WHERE "user" = owner;
    INSERT INTO jobmeter_data.mail_opt_outs SELECT owner WHERE NOT wanted;
    RETURN owner;
END $$;


--
-- Name: tend_samples(timestamp with time zone); Type: PROCEDURE; Schema: jobmeter_data; Owner: -
--

CREATE PROCEDURE jobmeter_data.tend_samples(IN before timestamp with time zone)
    LANGUAGE plpgsql
    AS $_$
DECLARE
    home text := (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'timescaledb');
    columnar boolean;
    chunk text;
BEGIN
    IF home IS NOT NULL THEN
        SELECT compression_enabled INTO columnar FROM timescaledb_information.hypertables
        WHERE hypertable_schema = 'jobmeter_data' AND hypertable_name = 'node_samples';
    END IF;
    IF columnar IS NULL THEN
        DELETE FROM jobmeter_data.node_samples WHERE packed_at < date_trunc('day', before, 'UTC');
        RETURN;
    END IF;
    EXECUTE format('SELECT %s.drop_chunks(%L, $1)', home, 'jobmeter_data.node_samples') USING before;
    IF current_setting('timescaledb.license') = 'timescale' THEN
        IF NOT columnar THEN
            ALTER TABLE jobmeter_data.node_samples SET (
                timescaledb.compress, timescaledb.compress_segmentby = 'cluster, host',
                timescaledb.compress_orderby = 'packed_at');
        END IF;
        FOR chunk IN
            SELECT format('%I.%I', chunk_schema, chunk_name) FROM timescaledb_information.chunks
            WHERE hypertable_schema = 'jobmeter_data' AND hypertable_name = 'node_samples'
              AND NOT is_compressed AND range_end < now() - interval '2 hours'
        LOOP
            COMMIT;
            EXECUTE format('SELECT %s.compress_chunk(%L)', home, chunk);
        END LOOP;
    END IF;
END $_$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: bridges; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.bridges (
    cluster text NOT NULL,
    through timestamp with time zone NOT NULL,
    heard_at timestamp with time zone NOT NULL
);


--
-- Name: bridges; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.bridges AS
 SELECT cluster,
    through,
    heard_at
   FROM jobmeter_data.bridges;


--
-- Name: collectors; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.collectors (
    cluster text NOT NULL,
    host text NOT NULL,
    heard_at timestamp with time zone NOT NULL,
    read_at timestamp with time zone,
    rack text,
    driver_state text NOT NULL,
    driver_version text,
    interval_ms integer NOT NULL,
    clock_correction_ms bigint,
    dropped_samples bigint NOT NULL,
    gpus jsonb,
    readings jsonb NOT NULL
);
ALTER TABLE ONLY jobmeter_data.collectors ALTER COLUMN cluster SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.collectors ALTER COLUMN host SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.collectors ALTER COLUMN rack SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.collectors ALTER COLUMN driver_state SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.collectors ALTER COLUMN driver_version SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.collectors ALTER COLUMN gpus SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.collectors ALTER COLUMN readings SET STORAGE MAIN;


--
-- Name: known_models; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.known_models (
    cluster text NOT NULL,
    model text NOT NULL
);


--
-- Name: clusters; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.clusters AS
 SELECT known_models.cluster
   FROM jobmeter_data.known_models
UNION
 SELECT collectors.cluster
   FROM jobmeter_data.collectors
UNION
 SELECT bridges.cluster
   FROM jobmeter_data.bridges;


--
-- Name: collectors; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.collectors AS
 SELECT cluster,
    host,
    heard_at,
    read_at,
    rack,
    driver_state,
    driver_version,
    interval_ms,
    clock_correction_ms,
    dropped_samples,
    jsonb_array_length(gpus) AS gpu_count,
    gpus,
    (heard_at < ((now() - '00:02:00'::interval) - (((3 * interval_ms))::double precision * '00:00:00.001'::interval))) AS silent
   FROM jobmeter_data.collectors;


--
-- Name: consumers; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.consumers (
    consumer text NOT NULL,
    topic text NOT NULL,
    records_behind bigint NOT NULL,
    "position" bigint NOT NULL,
    measured_at timestamp with time zone NOT NULL,
    moved_at timestamp with time zone NOT NULL
);


--
-- Name: consumers; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.consumers AS
 SELECT consumer,
    topic,
    records_behind,
    measured_at,
    moved_at
   FROM jobmeter_data.consumers;


--
-- Name: dead_letters; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.dead_letters (
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    received_at timestamp with time zone NOT NULL,
    reason text NOT NULL,
    key text,
    value_bytes integer
);


--
-- Name: dead_letters; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.dead_letters WITH (security_barrier='true') AS
 SELECT topic,
    partition,
    "offset",
    received_at,
    reason,
    key,
    value_bytes
   FROM jobmeter_data.dead_letters
  WHERE ( SELECT jobmeter.sees_all() AS sees_all);


--
-- Name: ledger_totals; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.ledger_totals (
    period_start timestamp with time zone NOT NULL,
    cluster text NOT NULL,
    model text NOT NULL,
    known_at timestamp with time zone NOT NULL,
    gpus bigint NOT NULL,
    devices_millijoules bigint NOT NULL,
    runs_millijoules bigint NOT NULL,
    unallocated_millijoules bigint NOT NULL,
    outside_jobs_millijoules bigint NOT NULL,
    not_attributable_millijoules bigint NOT NULL,
    gpu_seconds double precision NOT NULL,
    held_seconds double precision NOT NULL,
    free_seconds double precision NOT NULL,
    measured_seconds double precision NOT NULL,
    idle_seconds double precision NOT NULL
);


--
-- Name: gpu_availability; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_availability AS
 SELECT period_start,
    cluster,
    NULLIF(model, ''::text) AS model,
    (sum(gpus))::bigint AS gpus,
    (((sum(gpus))::double precision * sum(held_seconds)) / sum(gpu_seconds)) AS held,
    (((sum(gpus))::double precision * sum(free_seconds)) / sum(gpu_seconds)) AS free,
        CASE
            WHEN ((sum(measured_seconds) > (0)::double precision) OR (sum(held_seconds) = (0)::double precision)) THEN (((sum(gpus))::double precision * sum(idle_seconds)) / sum(gpu_seconds))
            ELSE NULL::double precision
        END AS held_idle,
        CASE
            WHEN ((sum(measured_seconds) > (0)::double precision) OR (sum(held_seconds) = (0)::double precision)) THEN (((sum(gpus))::double precision * (sum(measured_seconds) - sum(idle_seconds))) / sum(gpu_seconds))
            ELSE NULL::double precision
        END AS held_busy
   FROM jobmeter_data.ledger_totals
  GROUP BY period_start, cluster, model
 HAVING (sum(gpu_seconds) > (0)::double precision);


--
-- Name: gpu_charges; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.gpu_charges (
    from_at timestamp with time zone NOT NULL,
    to_at timestamp with time zone NOT NULL,
    stored_at timestamp with time zone DEFAULT now() NOT NULL,
    seconds double precision NOT NULL,
    unmetered_seconds double precision NOT NULL,
    revision integer NOT NULL,
    imported boolean NOT NULL,
    booked boolean NOT NULL,
    first_of_run boolean NOT NULL,
    first_of_host boolean NOT NULL,
    first_of_model boolean NOT NULL,
    superseded_at timestamp with time zone,
    idle_seconds double precision,
    joules double precision,
    cluster text NOT NULL,
    model text,
    "user" text,
    "group" text,
    project text,
    queue text,
    host text,
    run_id text NOT NULL
);


--
-- Name: gpu_charges; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_charges WITH (security_barrier='true') AS
 SELECT from_at,
    to_at,
    stored_at,
    seconds,
    unmetered_seconds,
    revision,
    imported,
    booked,
    first_of_run,
    first_of_host,
    first_of_model,
    superseded_at,
    idle_seconds,
    joules,
    cluster,
    model,
    "user",
    "group",
    project,
    queue,
    host,
    run_id
   FROM jobmeter_data.gpu_charges
  WHERE (( SELECT jobmeter.sees_all() AS sees_all) OR ("user" = (CURRENT_USER)::text));


--
-- Name: gpu_incidents; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.gpu_incidents (
    gpu_uuid text NOT NULL,
    kind text NOT NULL,
    occurrence text NOT NULL,
    at timestamp with time zone NOT NULL,
    cluster text NOT NULL,
    host text NOT NULL,
    code bigint
);


--
-- Name: gpu_incidents; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_incidents AS
 SELECT at,
    cluster,
    host,
    gpu_uuid,
    kind,
    code
   FROM jobmeter_data.gpu_incidents;


--
-- Name: ledger_lines; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.ledger_lines (
    period_start timestamp with time zone NOT NULL,
    cluster text NOT NULL,
    host text NOT NULL,
    gpu_uuid text NOT NULL,
    account text NOT NULL,
    run_id text NOT NULL,
    model text,
    energy_millijoules bigint,
    gpu_seconds double precision NOT NULL,
    unmetered_gpu_seconds double precision NOT NULL,
    idle_gpu_seconds double precision,
    estimated boolean NOT NULL,
    stored_at timestamp with time zone NOT NULL
);


--
-- Name: runs; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.runs (
    run_id text NOT NULL,
    cluster text NOT NULL,
    job_id text NOT NULL,
    node_job_id text,
    "user" text,
    "group" text,
    project text,
    queue text,
    started_at timestamp with time zone NOT NULL
);


--
-- Name: gpu_ledger; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_ledger WITH (security_barrier='true') AS
 SELECT line.period_start,
    line.cluster,
    line.host,
    line.gpu_uuid,
    line.model,
    line.account,
    NULLIF(line.run_id, ''::text) AS run_id,
    run.job_id,
    run."user",
    run."group",
    run.project,
    run.queue,
    line.energy_millijoules,
    line.gpu_seconds,
    line.unmetered_gpu_seconds,
    line.idle_gpu_seconds,
    line.estimated
   FROM (jobmeter_data.ledger_lines line
     LEFT JOIN jobmeter_data.runs run ON ((run.run_id = line.run_id)))
  WHERE (( SELECT jobmeter.sees_all() AS sees_all) OR (run."user" = (CURRENT_USER)::text));


--
-- Name: superseded_lines; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.superseded_lines (
    period_start timestamp with time zone NOT NULL,
    cluster text NOT NULL,
    host text NOT NULL,
    gpu_uuid text NOT NULL,
    account text NOT NULL,
    run_id text NOT NULL,
    model text,
    energy_millijoules bigint,
    gpu_seconds double precision NOT NULL,
    unmetered_gpu_seconds double precision NOT NULL,
    idle_gpu_seconds double precision,
    estimated boolean NOT NULL,
    stored_at timestamp with time zone NOT NULL,
    superseded_at timestamp with time zone NOT NULL
);


--
-- Name: gpu_ledger_revisions; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_ledger_revisions WITH (security_barrier='true') AS
 SELECT line.period_start,
    line.cluster,
    line.host,
    line.gpu_uuid,
    line.account,
    line.run_id,
    line.model,
    line.energy_millijoules,
    line.gpu_seconds,
    line.unmetered_gpu_seconds,
    line.idle_gpu_seconds,
    line.estimated,
    line.stored_at,
    line.superseded_at,
    run."user",
    run."group",
    run.project,
    run.queue,
    run.started_at
   FROM (( SELECT ledger_lines.period_start,
            ledger_lines.cluster,
            ledger_lines.host,
            ledger_lines.gpu_uuid,
            ledger_lines.account,
            ledger_lines.run_id,
            ledger_lines.model,
            ledger_lines.energy_millijoules,
            ledger_lines.gpu_seconds,
            ledger_lines.unmetered_gpu_seconds,
            ledger_lines.idle_gpu_seconds,
            ledger_lines.estimated,
            ledger_lines.stored_at,
            NULL::timestamp with time zone AS superseded_at
           FROM jobmeter_data.ledger_lines
          WHERE (ledger_lines.account = 'RUN'::text)
        UNION ALL
         SELECT superseded_lines.period_start,
            superseded_lines.cluster,
            superseded_lines.host,
            superseded_lines.gpu_uuid,
            superseded_lines.account,
            superseded_lines.run_id,
            superseded_lines.model,
            superseded_lines.energy_millijoules,
            superseded_lines.gpu_seconds,
            superseded_lines.unmetered_gpu_seconds,
            superseded_lines.idle_gpu_seconds,
            superseded_lines.estimated,
            superseded_lines.stored_at,
            superseded_lines.superseded_at
           FROM jobmeter_data.superseded_lines) line
     LEFT JOIN jobmeter_data.runs run ON ((run.run_id = line.run_id)))
  WHERE (( SELECT jobmeter.sees_all() AS sees_all) OR (run."user" = (CURRENT_USER)::text));


--
-- Name: ledger_periods; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.ledger_periods (
    period_start timestamp with time zone NOT NULL,
    cluster text NOT NULL,
    host text NOT NULL,
    gpu_uuid text NOT NULL,
    model text,
    through timestamp with time zone NOT NULL,
    energy_millijoules bigint
);


--
-- Name: gpu_periods; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_periods WITH (security_barrier='true') AS
 SELECT period_start,
    cluster,
    host,
    gpu_uuid,
    model,
    through,
    energy_millijoules
   FROM jobmeter_data.ledger_periods
  WHERE ( SELECT jobmeter.sees_all() AS sees_all);


--
-- Name: gpu_totals; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_totals WITH (security_barrier='true') AS
 SELECT period_start,
    cluster,
    model,
    known_at,
    gpus,
    devices_millijoules,
    runs_millijoules,
    unallocated_millijoules,
    outside_jobs_millijoules,
    not_attributable_millijoules,
    gpu_seconds,
    held_seconds,
    free_seconds,
    measured_seconds,
    idle_seconds
   FROM jobmeter_data.ledger_totals
  WHERE ( SELECT jobmeter.sees_all() AS sees_all);


--
-- Name: gpu_power; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_power AS
 SELECT period_start,
    cluster,
    NULLIF(model, ''::text) AS model,
    ((((sum(runs_millijoules) * sum(gpus)))::double precision / sum(gpu_seconds)) / (1000)::double precision) AS runs_watts,
    ((((sum(unallocated_millijoules) * sum(gpus)))::double precision / sum(gpu_seconds)) / (1000)::double precision) AS unallocated_watts,
    ((((sum(outside_jobs_millijoules) * sum(gpus)))::double precision / sum(gpu_seconds)) / (1000)::double precision) AS outside_jobs_watts,
    ((((sum(not_attributable_millijoules) * sum(gpus)))::double precision / sum(gpu_seconds)) / (1000)::double precision) AS not_attributable_watts
   FROM jobmeter.gpu_totals
  GROUP BY period_start, cluster, model
 HAVING ((sum(gpu_seconds) > (0)::double precision) AND (sum(devices_millijoules) > (0)::numeric));


--
-- Name: node_samples; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.node_samples (
    packed_at timestamp with time zone NOT NULL,
    cluster text NOT NULL,
    host text NOT NULL,
    gpu_uuids text[],
    gpu_offset_ms integer[],
    gpu_position integer[],
    energy_millijoules bigint[],
    power_watts real[],
    power_watts_max real[],
    power_watts_min real[],
    utilization real[],
    utilization_max real[],
    utilization_min real[],
    memory_utilization real[],
    memory_utilization_max real[],
    memory_utilization_min real[],
    sm_active real[],
    sm_active_max real[],
    sm_active_min real[],
    memory_used_bytes bigint[],
    sm_occupancy real[],
    tensor_active real[],
    dram_active real[],
    pcie_sent real[],
    pcie_received real[],
    nvlink_sent real[],
    nvlink_received real[],
    lost boolean[],
    temperature_celsius real[],
    power_limit_watts real[],
    throttle_reasons bigint[],
    slowed_percent real[],
    ecc_corrected bigint[],
    ecc_uncorrected bigint[],
    xids text[],
    use_offset_ms integer[],
    use_position integer[],
    use_node_job_id text[],
    use_gpu_instance_id integer[],
    use_memory_bytes bigint[],
    use_utilization real[],
    mig_offset_ms integer[],
    mig_position integer[],
    mig_gpu_instance_id integer[],
    mig_sm_active real[],
    mig_sm_active_max real[],
    mig_sm_active_min real[],
    mig_memory_used_bytes bigint[],
    job_offset_ms integer[],
    node_job_id text[],
    started boolean[],
    ended boolean[],
    cpu_microseconds bigint[],
    system_cpu_microseconds bigint[],
    cpu_wait_microseconds bigint[],
    memory_average_bytes bigint[],
    memory_peak_bytes bigint[],
    memory_with_cache_peak_bytes bigint[],
    cache_bytes bigint[],
    swap_bytes bigint[],
    oom_kills bigint[],
    processes integer[],
    threads integer[]
);
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN cluster SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN host SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN gpu_uuids SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN gpu_offset_ms SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN gpu_position SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN energy_millijoules SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN power_watts SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN power_watts_max SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN power_watts_min SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN utilization SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN utilization_max SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN utilization_min SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN memory_utilization SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN memory_utilization_max SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN memory_utilization_min SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN sm_active SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN sm_active_max SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN sm_active_min SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN memory_used_bytes SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN sm_occupancy SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN tensor_active SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN dram_active SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN pcie_sent SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN pcie_received SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN nvlink_sent SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN nvlink_received SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN lost SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN temperature_celsius SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN power_limit_watts SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN throttle_reasons SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN slowed_percent SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN ecc_corrected SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN ecc_uncorrected SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN xids SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN use_offset_ms SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN use_position SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN use_node_job_id SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN use_gpu_instance_id SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN use_memory_bytes SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN use_utilization SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN mig_offset_ms SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN mig_position SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN mig_gpu_instance_id SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN mig_sm_active SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN mig_sm_active_max SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN mig_sm_active_min SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN mig_memory_used_bytes SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN job_offset_ms SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN node_job_id SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN started SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN ended SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN cpu_microseconds SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN system_cpu_microseconds SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN cpu_wait_microseconds SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN memory_average_bytes SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN memory_peak_bytes SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN memory_with_cache_peak_bytes SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN cache_bytes SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN swap_bytes SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN oom_kills SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN processes SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.node_samples ALTER COLUMN threads SET STORAGE MAIN;


--
-- Name: gpu_samples; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_samples WITH (security_barrier='true') AS
 SELECT s.packed_at,
    (s.packed_at + ((v.offset_ms)::double precision * '00:00:00.001'::interval)) AS at,
    s.cluster,
    s.host,
    s.gpu_uuids[v."position"] AS gpu_uuid,
    v.energy_millijoules,
    v.power AS power_watts,
    COALESCE(v.power_max, v.power) AS power_watts_max,
    COALESCE(v.power_min, v.power) AS power_watts_min,
    v.busy AS utilization,
    COALESCE(v.busy_max, v.busy) AS utilization_max,
    COALESCE(v.busy_min, v.busy) AS utilization_min,
    v.bus AS memory_utilization,
    COALESCE(v.bus_max, v.bus) AS memory_utilization_max,
    COALESCE(v.bus_min, v.bus) AS memory_utilization_min,
    v.sm AS sm_active,
    COALESCE(v.sm_max, v.sm) AS sm_active_max,
    COALESCE(v.sm_min, v.sm) AS sm_active_min,
    v.memory_used_bytes,
    v.sm_occupancy,
    v.tensor_active,
    v.dram_active,
    v.pcie_sent_bytes_per_second,
    v.pcie_received_bytes_per_second,
    v.nvlink_sent_bytes_per_second,
    v.nvlink_received_bytes_per_second,
    COALESCE(v.lost, false) AS lost,
    v.temperature_celsius,
    v.power_limit_watts,
    v.throttle_reasons,
    v.slowed_percent,
    v.ecc_corrected,
    v.ecc_uncorrected,
    (string_to_array(v.xids, ','::text))::integer[] AS xids
   FROM jobmeter_data.node_samples s,
    LATERAL UNNEST(s.gpu_offset_ms, s.gpu_position, s.energy_millijoules, s.power_watts, s.power_watts_max, s.power_watts_min, s.utilization, s.utilization_max, s.utilization_min, s.memory_utilization, s.memory_utilization_max, s.memory_utilization_min, s.sm_active, s.sm_active_max, s.sm_active_min, s.memory_used_bytes, s.sm_occupancy, s.tensor_active, s.dram_active, s.pcie_sent, s.pcie_received, s.nvlink_sent, s.nvlink_received, s.lost, s.temperature_celsius, s.power_limit_watts, s.throttle_reasons, s.slowed_percent, s.ecc_corrected, s.ecc_uncorrected, s.xids) v(offset_ms, "position", energy_millijoules, power, power_max, power_min, busy, busy_max, busy_min, bus, bus_max, bus_min, sm, sm_max, sm_min, memory_used_bytes, sm_occupancy, tensor_active, dram_active, pcie_sent_bytes_per_second, pcie_received_bytes_per_second, nvlink_sent_bytes_per_second, nvlink_received_bytes_per_second, lost, temperature_celsius, power_limit_watts, throttle_reasons, slowed_percent, ecc_corrected, ecc_uncorrected, xids)
  WHERE ( SELECT jobmeter.sees_all() AS sees_all);


--
-- Name: rates; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.rates (
    model text NOT NULL,
    since timestamp with time zone NOT NULL,
    until timestamp with time zone NOT NULL,
    gpu_hour double precision,
    kwh double precision,
    co2_kilograms double precision
);


--
-- Name: gpu_usage; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpu_usage AS
 SELECT charge.run_id,
    charge.cluster,
    charge."user",
    charge."group",
    charge.project,
    charge.queue,
    charge.host,
    charge.model,
    charge.from_at,
    charge.to_at,
    ((part.share * charge.seconds) / (3600)::double precision) AS gpu_hours,
    ((part.share * charge.idle_seconds) / (3600)::double precision) AS idle_gpu_hours,
    ((part.share * charge.joules) / ('3600000'::numeric)::double precision) AS kwh,
    (part.share * COALESCE((((charge.seconds / (3600)::double precision) * rate.gpu_hour) + ((charge.joules / ('3600000'::numeric)::double precision) * rate.kwh)), ((charge.seconds / (3600)::double precision) * rate.gpu_hour), ((charge.joules / ('3600000'::numeric)::double precision) * rate.kwh))) AS cost,
    (((part.share * charge.joules) / ('3600000'::numeric)::double precision) * rate.co2_kilograms) AS co2_kilograms
   FROM (jobmeter.gpu_charges charge
     LEFT JOIN jobmeter_data.rates rate ON (((rate.model = COALESCE(charge.model, ''::text)) AND (rate.since <= charge.to_at) AND (rate.until > charge.from_at)))),
    LATERAL ( SELECT
                CASE
                    WHEN ((rate.since > charge.from_at) OR (rate.until <= charge.to_at)) THEN jobmeter.share(charge.from_at, charge.to_at, rate.since, rate.until)
                    ELSE (1)::double precision
                END AS "case") part(share)
  WHERE (charge.superseded_at IS NULL);


--
-- Name: gpus; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.gpus AS
 SELECT collector.cluster,
    collector.host,
    collector.rack,
    collector.driver_version,
    collector.heard_at,
    gpu.uuid,
    gpu.index,
    gpu.minor,
    gpu.model,
    gpu.memory_total_bytes,
    gpu.compute_mode,
    gpu.compute_capability,
    gpu.pci_address,
    gpu.mig_slices,
    gpu.mig_instances,
        CASE
            WHEN heard.silent THEN 'silent'::text
            WHEN (heard.driver_state = ANY (ARRAY['PAUSED'::text, 'ABSENT'::text, 'HUNG'::text])) THEN lower(heard.driver_state)
            WHEN health.lost THEN 'lost'::text
            WHEN (health.ecc_uncorrected > 0) THEN 'errors'::text
            WHEN (health.slowed_percent > (0)::double precision) THEN 'slowed'::text
            ELSE 'ok'::text
        END AS condition,
    ((reading.value #>> '{utilization,avg}'::text[]))::double precision AS utilization,
    ((reading.value #>> '{power_watts,avg}'::text[]))::double precision AS power_watts,
    ((reading.value ->> 'memory_used_bytes'::text))::bigint AS memory_used_bytes,
    health.power_limit_watts,
    health.temperature_celsius,
    health.throttle_reasons,
    health.ecc_corrected,
    health.ecc_uncorrected
   FROM ((((jobmeter_data.collectors collector
     JOIN jobmeter.collectors heard USING (cluster, host))
     CROSS JOIN LATERAL ROWS FROM(jsonb_to_recordset(collector.gpus) AS (uuid text, index integer, minor integer, model text, memory_total_bytes bigint, compute_mode text, compute_capability text, pci_address text, mig_slices integer, mig_instances jsonb)) WITH ORDINALITY gpu(uuid, index, minor, model, memory_total_bytes, compute_mode, compute_capability, pci_address, mig_slices, mig_instances, ordinality))
     LEFT JOIN LATERAL jsonb_array_elements(collector.readings) reading(value) ON (((((reading.value -> 'gpu'::text))::integer = (gpu.ordinality - 1)) AND (NOT heard.silent))))
     LEFT JOIN LATERAL jsonb_to_record((reading.value -> 'health'::text)) health(lost boolean, temperature_celsius double precision, power_limit_watts double precision, throttle_reasons bigint, slowed_percent double precision, ecc_corrected bigint, ecc_uncorrected bigint) ON (true));


--
-- Name: job_events; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.job_events (
    at timestamp with time zone NOT NULL,
    run_id text NOT NULL,
    kind text NOT NULL,
    cluster text NOT NULL,
    job_id text NOT NULL,
    "user" text,
    reason text,
    job jsonb NOT NULL,
    placement jsonb,
    released_hosts jsonb NOT NULL,
    outcome jsonb
);


--
-- Name: job_events; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_events WITH (security_barrier='true') AS
 SELECT at,
    run_id,
    kind,
    cluster,
    job_id,
    "user",
    reason,
    job,
    placement,
    released_hosts,
    outcome
   FROM jobmeter_data.job_events
  WHERE (( SELECT jobmeter.sees_all() AS sees_all) OR ("user" = (CURRENT_USER)::text));


--
-- Name: report_revisions; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.report_revisions (
    run_id text NOT NULL,
    cluster text NOT NULL,
    job_id text NOT NULL,
    attempt integer NOT NULL,
    revision integer NOT NULL,
    complete boolean NOT NULL,
    issued_at timestamp with time zone NOT NULL,
    imported boolean NOT NULL,
    scheduler text NOT NULL,
    array_id text,
    "user" text,
    "group" text,
    project text,
    queue text,
    application text,
    job_name text,
    state text NOT NULL,
    reason text,
    submitted_at timestamp with time zone,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    wait_seconds double precision,
    run_seconds double precision,
    suspended_seconds double precision,
    exit_code integer,
    hosts text[] NOT NULL,
    cores integer,
    gpu_count integer,
    core_seconds double precision,
    cpu_seconds double precision,
    cpu_source text,
    cpu_efficiency double precision,
    memory_requested_bytes bigint,
    memory_peak_bytes bigint,
    memory_average_bytes bigint,
    memory_last_bytes bigint,
    memory_with_cache_peak_bytes bigint,
    memory_source text,
    memory_efficiency double precision,
    gpu_energy_joules double precision,
    gpu_energy_coverage double precision,
    gpu_hours double precision,
    idle_gpu_hours double precision,
    gpu_utilization double precision,
    gpus jsonb NOT NULL,
    coverage double precision,
    findings jsonb NOT NULL,
    caveats jsonb NOT NULL,
    host_usage jsonb NOT NULL,
    request jsonb NOT NULL,
    scheduler_totals jsonb,
    timelines jsonb NOT NULL,
    replayed boolean NOT NULL,
    stored_at timestamp with time zone DEFAULT now() NOT NULL,
    superseded_at timestamp with time zone
);


--
-- Name: job_reports; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_reports WITH (security_barrier='true') AS
 SELECT run_id,
    cluster,
    job_id,
    attempt,
    revision,
    complete,
    issued_at,
    imported,
    scheduler,
    array_id,
    "user",
    "group",
    project,
    queue,
    application,
    job_name,
    state,
    reason,
    submitted_at,
    started_at,
    ended_at,
    wait_seconds,
    run_seconds,
    suspended_seconds,
    exit_code,
    hosts,
    cores,
    gpu_count,
    core_seconds,
    cpu_seconds,
    cpu_source,
    cpu_efficiency,
    memory_requested_bytes,
    memory_peak_bytes,
    memory_average_bytes,
    memory_last_bytes,
    memory_with_cache_peak_bytes,
    memory_source,
    memory_efficiency,
    gpu_energy_joules,
    gpu_energy_coverage,
    gpu_hours,
    idle_gpu_hours,
    gpu_utilization,
    gpus,
    coverage,
    findings,
    caveats,
    host_usage,
    request,
    scheduler_totals,
    timelines,
    replayed,
    stored_at,
    superseded_at
   FROM jobmeter_data.report_revisions
  WHERE ((superseded_at IS NULL) AND (( SELECT jobmeter.sees_all() AS sees_all) OR ("user" = (CURRENT_USER)::text)));


--
-- Name: live_runs; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.live_runs (
    run_id text NOT NULL,
    cluster text NOT NULL,
    job_id text NOT NULL,
    attempt integer NOT NULL,
    revision integer NOT NULL,
    complete boolean NOT NULL,
    issued_at timestamp with time zone NOT NULL,
    imported boolean NOT NULL,
    scheduler text NOT NULL,
    array_id text,
    "user" text,
    "group" text,
    project text,
    queue text,
    application text,
    job_name text,
    state text NOT NULL,
    reason text,
    submitted_at timestamp with time zone,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    wait_seconds double precision,
    run_seconds double precision,
    suspended_seconds double precision,
    exit_code integer,
    hosts text[] NOT NULL,
    cores integer,
    gpu_count integer,
    core_seconds double precision,
    cpu_seconds double precision,
    cpu_source text,
    cpu_efficiency double precision,
    memory_requested_bytes bigint,
    memory_peak_bytes bigint,
    memory_average_bytes bigint,
    memory_last_bytes bigint,
    memory_with_cache_peak_bytes bigint,
    memory_source text,
    memory_efficiency double precision,
    gpu_energy_joules double precision,
    gpu_energy_coverage double precision,
    gpu_hours double precision,
    idle_gpu_hours double precision,
    gpu_utilization double precision,
    gpus jsonb NOT NULL,
    coverage double precision,
    findings jsonb NOT NULL,
    caveats jsonb NOT NULL,
    host_usage jsonb NOT NULL,
    request jsonb NOT NULL,
    scheduler_totals jsonb,
    timelines jsonb NOT NULL,
    replayed boolean NOT NULL,
    stored_at timestamp with time zone DEFAULT now() NOT NULL,
    superseded_at timestamp with time zone
);
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN run_id SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN cluster SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN job_id SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN scheduler SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN array_id SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN "user" SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN "group" SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN project SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN queue SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN application SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN job_name SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN state SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN reason SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN hosts SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN cpu_source SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN memory_source SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN gpus SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN findings SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN caveats SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN host_usage SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN request SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN scheduler_totals SET STORAGE MAIN;
ALTER TABLE ONLY jobmeter_data.live_runs ALTER COLUMN timelines SET STORAGE MAIN;


--
-- Name: live_jobs; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.live_jobs WITH (security_barrier='true') AS
 SELECT run_id,
    cluster,
    job_id,
    attempt,
    revision,
    complete,
    issued_at,
    imported,
    scheduler,
    array_id,
    "user",
    "group",
    project,
    queue,
    application,
    job_name,
    state,
    reason,
    submitted_at,
    started_at,
    ended_at,
    wait_seconds,
    run_seconds,
    suspended_seconds,
    exit_code,
    hosts,
    cores,
    gpu_count,
    core_seconds,
    cpu_seconds,
    cpu_source,
    cpu_efficiency,
    memory_requested_bytes,
    memory_peak_bytes,
    memory_average_bytes,
    memory_last_bytes,
    memory_with_cache_peak_bytes,
    memory_source,
    memory_efficiency,
    gpu_energy_joules,
    gpu_energy_coverage,
    gpu_hours,
    idle_gpu_hours,
    gpu_utilization,
    gpus,
    coverage,
    findings,
    caveats,
    host_usage,
    request,
    scheduler_totals,
    timelines,
    replayed,
    stored_at,
    superseded_at
   FROM jobmeter_data.live_runs live
  WHERE ((( SELECT jobmeter.sees_all() AS sees_all) OR ("user" = (CURRENT_USER)::text)) AND (NOT (EXISTS ( SELECT
           FROM jobmeter_data.report_revisions report
          WHERE (report.run_id = live.run_id)))));


--
-- Name: jobs; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.jobs AS
 SELECT job_reports.run_id,
    job_reports.cluster,
    job_reports.job_id,
    job_reports.attempt,
    job_reports.revision,
    job_reports.complete,
    job_reports.issued_at,
    job_reports.imported,
    job_reports.scheduler,
    job_reports.array_id,
    job_reports."user",
    job_reports."group",
    job_reports.project,
    job_reports.queue,
    job_reports.application,
    job_reports.job_name,
    job_reports.state,
    job_reports.reason,
    job_reports.submitted_at,
    job_reports.started_at,
    job_reports.ended_at,
    job_reports.wait_seconds,
    job_reports.run_seconds,
    job_reports.suspended_seconds,
    job_reports.exit_code,
    job_reports.hosts,
    job_reports.cores,
    job_reports.gpu_count,
    job_reports.core_seconds,
    job_reports.cpu_seconds,
    job_reports.cpu_source,
    job_reports.cpu_efficiency,
    job_reports.memory_requested_bytes,
    job_reports.memory_peak_bytes,
    job_reports.memory_average_bytes,
    job_reports.memory_last_bytes,
    job_reports.memory_with_cache_peak_bytes,
    job_reports.memory_source,
    job_reports.memory_efficiency,
    job_reports.gpu_energy_joules,
    job_reports.gpu_energy_coverage,
    job_reports.gpu_hours,
    job_reports.idle_gpu_hours,
    job_reports.gpu_utilization,
    job_reports.gpus,
    job_reports.coverage,
    job_reports.findings,
    job_reports.caveats,
    job_reports.host_usage,
    job_reports.request,
    job_reports.scheduler_totals,
    job_reports.timelines,
    job_reports.replayed,
    job_reports.stored_at,
    job_reports.superseded_at
   FROM jobmeter.job_reports
UNION ALL
 SELECT live_jobs.run_id,
    live_jobs.cluster,
    live_jobs.job_id,
    live_jobs.attempt,
    live_jobs.revision,
    live_jobs.complete,
    live_jobs.issued_at,
    live_jobs.imported,
    live_jobs.scheduler,
    live_jobs.array_id,
    live_jobs."user",
    live_jobs."group",
    live_jobs.project,
    live_jobs.queue,
    live_jobs.application,
    live_jobs.job_name,
    live_jobs.state,
    live_jobs.reason,
    live_jobs.submitted_at,
    live_jobs.started_at,
    live_jobs.ended_at,
    live_jobs.wait_seconds,
    live_jobs.run_seconds,
    live_jobs.suspended_seconds,
    live_jobs.exit_code,
    live_jobs.hosts,
    live_jobs.cores,
    live_jobs.gpu_count,
    live_jobs.core_seconds,
    live_jobs.cpu_seconds,
    live_jobs.cpu_source,
    live_jobs.cpu_efficiency,
    live_jobs.memory_requested_bytes,
    live_jobs.memory_peak_bytes,
    live_jobs.memory_average_bytes,
    live_jobs.memory_last_bytes,
    live_jobs.memory_with_cache_peak_bytes,
    live_jobs.memory_source,
    live_jobs.memory_efficiency,
    live_jobs.gpu_energy_joules,
    live_jobs.gpu_energy_coverage,
    live_jobs.gpu_hours,
    live_jobs.idle_gpu_hours,
    live_jobs.gpu_utilization,
    live_jobs.gpus,
    live_jobs.coverage,
    live_jobs.findings,
    live_jobs.caveats,
    live_jobs.host_usage,
    live_jobs.request,
    live_jobs.scheduler_totals,
    live_jobs.timelines,
    live_jobs.replayed,
    live_jobs.stored_at,
    live_jobs.superseded_at
   FROM jobmeter.live_jobs;


--
-- Name: job_findings; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_findings AS
 SELECT job.run_id,
    job.cluster,
    job.job_id,
    job."user",
    job.ended_at,
    finding.code,
    finding.severity,
    finding.title,
    finding.evidence,
    finding.figures,
    finding.advice,
    finding.directives
   FROM jobmeter.jobs job,
    LATERAL jsonb_to_recordset(job.findings) finding(code text, severity text, title text, evidence text, figures jsonb, advice text, directives text[]);


--
-- Name: job_gpu_samples; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_gpu_samples WITH (security_barrier='true') AS
 SELECT s.packed_at,
    (s.packed_at + ((v.offset_ms)::double precision * '00:00:00.001'::interval)) AS at,
    s.cluster,
    s.host,
    v.node_job_id,
    run.run_id,
    run.job_id,
    run."user",
    s.gpu_uuids[v."position"] AS gpu_uuid,
    v.gpu_instance_id,
    v.memory_bytes,
    v.utilization
   FROM ((jobmeter_data.node_samples s
     CROSS JOIN LATERAL UNNEST(s.use_offset_ms, s.use_position, s.use_node_job_id, s.use_gpu_instance_id, s.use_memory_bytes, s.use_utilization) v(offset_ms, "position", node_job_id, gpu_instance_id, memory_bytes, utilization))
     LEFT JOIN LATERAL ( SELECT runs.run_id,
            runs.cluster,
            runs.job_id,
            runs.node_job_id,
            runs."user",
            runs."group",
            runs.project,
            runs.queue,
            runs.started_at
           FROM jobmeter_data.runs
          WHERE ((runs.cluster = s.cluster) AND (runs.node_job_id = v.node_job_id) AND (runs.started_at <= (s.packed_at + (((v.offset_ms + 1000))::double precision * '00:00:00.001'::interval))))
          ORDER BY runs.started_at DESC
         LIMIT 1) run ON (true))
  WHERE (( SELECT jobmeter.sees_all() AS sees_all) OR (run."user" = (CURRENT_USER)::text));


--
-- Name: job_gpus; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_gpus AS
 SELECT job.run_id,
    job.cluster,
    job.job_id,
    job."user",
    job.started_at,
    job.ended_at,
    gpu.host,
    gpu.uuid,
    gpu.mig_uuid,
    gpu.model,
    gpu.identified_by,
    gpu.seconds,
    gpu.gpu_hours,
    gpu.idle_gpu_hours,
    gpu.energy_joules,
    gpu.energy_method,
    gpu.energy_estimated,
    gpu.memory_peak_bytes,
    gpu.memory_total_bytes,
    ((gpu.utilization ->> 'avg'::text))::double precision AS utilization,
    ((gpu.utilization ->> 'max'::text))::double precision AS utilization_max,
    ((gpu.utilization ->> 'min'::text))::double precision AS utilization_min,
    ((gpu.memory_utilization ->> 'avg'::text))::double precision AS memory_utilization,
    ((gpu.sm_active ->> 'avg'::text))::double precision AS sm_active,
    gpu.sm_occupancy,
    gpu.tensor_active,
    gpu.dram_active,
    gpu.pcie_bytes,
    gpu.nvlink_bytes,
    gpu.health,
    gpu.evidence
   FROM jobmeter.jobs job,
    LATERAL jsonb_to_recordset(job.gpus) gpu(host text, uuid text, mig_uuid text, model text, identified_by text, seconds double precision, gpu_hours double precision, idle_gpu_hours double precision, energy_joules double precision, energy_method text, energy_estimated boolean, memory_peak_bytes bigint, memory_total_bytes bigint, utilization jsonb, memory_utilization jsonb, sm_active jsonb, sm_occupancy double precision, tensor_active double precision, dram_active double precision, pcie_bytes bigint, nvlink_bytes bigint, health jsonb, evidence jsonb);


--
-- Name: job_hosts; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_hosts AS
 SELECT job.run_id,
    job.cluster,
    job.job_id,
    job."user",
    host.host,
    host.collector_host,
    host.cores,
    host.window_start,
    host.start_method,
    host.window_end,
    host.end_method,
    host.coverage,
    host.cpu_seconds,
    host.system_cpu_seconds,
    host.cpu_wait_seconds,
    host.memory_peak_bytes,
    host.memory_average_bytes,
    host.memory_with_cache_peak_bytes,
    host.cache_peak_bytes,
    host.swap_peak_bytes,
    host.oom_kills,
    host.processes,
    host.threads
   FROM jobmeter.jobs job,
    LATERAL jsonb_to_recordset(job.host_usage) host(host text, collector_host text, cores integer, window_start timestamp with time zone, start_method text, window_end timestamp with time zone, end_method text, coverage double precision, cpu_seconds double precision, system_cpu_seconds double precision, cpu_wait_seconds double precision, memory_peak_bytes bigint, memory_average_bytes bigint, memory_with_cache_peak_bytes bigint, cache_peak_bytes bigint, swap_peak_bytes bigint, oom_kills bigint, processes integer, threads integer);


--
-- Name: job_report_revisions; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_report_revisions WITH (security_barrier='true') AS
 SELECT run_id,
    cluster,
    job_id,
    attempt,
    revision,
    complete,
    issued_at,
    imported,
    scheduler,
    array_id,
    "user",
    "group",
    project,
    queue,
    application,
    job_name,
    state,
    reason,
    submitted_at,
    started_at,
    ended_at,
    wait_seconds,
    run_seconds,
    suspended_seconds,
    exit_code,
    hosts,
    cores,
    gpu_count,
    core_seconds,
    cpu_seconds,
    cpu_source,
    cpu_efficiency,
    memory_requested_bytes,
    memory_peak_bytes,
    memory_average_bytes,
    memory_last_bytes,
    memory_with_cache_peak_bytes,
    memory_source,
    memory_efficiency,
    gpu_energy_joules,
    gpu_energy_coverage,
    gpu_hours,
    idle_gpu_hours,
    gpu_utilization,
    gpus,
    coverage,
    findings,
    caveats,
    host_usage,
    request,
    scheduler_totals,
    timelines,
    replayed,
    stored_at,
    superseded_at
   FROM jobmeter_data.report_revisions
  WHERE (( SELECT jobmeter.sees_all() AS sees_all) OR ("user" = (CURRENT_USER)::text));


--
-- Name: job_reports_by_time; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_reports_by_time WITH (security_barrier='true') AS
 SELECT run_id,
    cluster,
    job_id,
    attempt,
    revision,
    complete,
    issued_at,
    imported,
    scheduler,
    array_id,
    "user",
    "group",
    project,
    queue,
    application,
    job_name,
    state,
    reason,
    submitted_at,
    started_at,
    ended_at,
    wait_seconds,
    run_seconds,
    suspended_seconds,
    exit_code,
    hosts,
    cores,
    gpu_count,
    core_seconds,
    cpu_seconds,
    cpu_source,
    cpu_efficiency,
    memory_requested_bytes,
    memory_peak_bytes,
    memory_average_bytes,
    memory_last_bytes,
    memory_with_cache_peak_bytes,
    memory_source,
    memory_efficiency,
    gpu_energy_joules,
    gpu_energy_coverage,
    gpu_hours,
    idle_gpu_hours,
    gpu_utilization,
    gpus,
    coverage,
    findings,
    caveats,
    host_usage,
    request,
    scheduler_totals,
    timelines,
    replayed,
    stored_at,
    superseded_at
   FROM jobmeter_data.report_revisions
  WHERE ((superseded_at IS NULL) AND (( SELECT jobmeter.sees_all() AS sees_all) OR ("user" = (CURRENT_USER)::text)))
  ORDER BY COALESCE(submitted_at, started_at, '-infinity'::timestamp with time zone) DESC, started_at DESC, (length(job_id)) DESC, job_id DESC;


--
-- Name: job_reports_by_waste; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_reports_by_waste WITH (security_barrier='true') AS
 SELECT run_id,
    cluster,
    job_id,
    attempt,
    revision,
    complete,
    issued_at,
    imported,
    scheduler,
    array_id,
    "user",
    "group",
    project,
    queue,
    application,
    job_name,
    state,
    reason,
    submitted_at,
    started_at,
    ended_at,
    wait_seconds,
    run_seconds,
    suspended_seconds,
    exit_code,
    hosts,
    cores,
    gpu_count,
    core_seconds,
    cpu_seconds,
    cpu_source,
    cpu_efficiency,
    memory_requested_bytes,
    memory_peak_bytes,
    memory_average_bytes,
    memory_last_bytes,
    memory_with_cache_peak_bytes,
    memory_source,
    memory_efficiency,
    gpu_energy_joules,
    gpu_energy_coverage,
    gpu_hours,
    idle_gpu_hours,
    gpu_utilization,
    gpus,
    coverage,
    findings,
    caveats,
    host_usage,
    request,
    scheduler_totals,
    timelines,
    replayed,
    stored_at,
    superseded_at
   FROM jobmeter_data.report_revisions
  WHERE ((superseded_at IS NULL) AND (( SELECT jobmeter.sees_all() AS sees_all) OR ("user" = (CURRENT_USER)::text)))
  ORDER BY COALESCE(idle_gpu_hours, (0)::double precision) DESC, COALESCE((core_seconds - cpu_seconds), (0)::double precision) DESC;


--
-- Name: job_samples; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_samples WITH (security_barrier='true') AS
 SELECT s.packed_at,
    (s.packed_at + ((v.offset_ms)::double precision * '00:00:00.001'::interval)) AS at,
    s.cluster,
    s.host,
    v.node_job_id,
    run.run_id,
    run.job_id,
    run."user",
    COALESCE(v.started, false) AS started,
    COALESCE(v.ended, false) AS ended,
    v.cpu_microseconds,
    v.system_cpu_microseconds,
    v.cpu_wait_microseconds,
    v.memory_average_bytes,
    v.memory_peak_bytes,
    v.memory_with_cache_peak_bytes,
    v.cache_bytes,
    v.swap_bytes,
    v.oom_kills,
    v.processes,
    v.threads
   FROM ((jobmeter_data.node_samples s
     CROSS JOIN LATERAL UNNEST(s.job_offset_ms, s.node_job_id, s.started, s.ended, s.cpu_microseconds, s.system_cpu_microseconds, s.cpu_wait_microseconds, s.memory_average_bytes, s.memory_peak_bytes, s.memory_with_cache_peak_bytes, s.cache_bytes, s.swap_bytes, s.oom_kills, s.processes, s.threads) v(offset_ms, node_job_id, started, ended, cpu_microseconds, system_cpu_microseconds, cpu_wait_microseconds, memory_average_bytes, memory_peak_bytes, memory_with_cache_peak_bytes, cache_bytes, swap_bytes, oom_kills, processes, threads))
     LEFT JOIN LATERAL ( SELECT runs.run_id,
            runs.cluster,
            runs.job_id,
            runs.node_job_id,
            runs."user",
            runs."group",
            runs.project,
            runs.queue,
            runs.started_at
           FROM jobmeter_data.runs
          WHERE ((runs.cluster = s.cluster) AND (runs.node_job_id = v.node_job_id) AND (runs.started_at <= (s.packed_at + (((v.offset_ms + 1000))::double precision * '00:00:00.001'::interval))))
          ORDER BY runs.started_at DESC
         LIMIT 1) run ON (true))
  WHERE (( SELECT jobmeter.sees_all() AS sees_all) OR (run."user" = (CURRENT_USER)::text));


--
-- Name: job_timelines; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.job_timelines AS
 SELECT job.run_id,
    job.cluster,
    job.job_id,
    job."user",
    timeline.metric,
    timeline.host,
    timeline.gpu_uuid,
    (timeline.start + ((((point.number - 1) * timeline.step_seconds))::double precision * '00:00:01'::interval)) AS at,
    point.value
   FROM jobmeter.job_reports job,
    LATERAL jsonb_to_recordset(job.timelines) timeline(metric text, host text, gpu_uuid text, start timestamp with time zone, step_seconds bigint, "values" double precision[]),
    LATERAL unnest(timeline."values") WITH ORDINALITY point(value, number);


--
-- Name: mail_outbox; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.mail_outbox (
    message_id text NOT NULL,
    "user" text NOT NULL,
    recipients text NOT NULL,
    subject text NOT NULL,
    content bytea,
    written_at timestamp with time zone DEFAULT now() NOT NULL,
    next_try_at timestamp with time zone DEFAULT now() NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    sent_at timestamp with time zone,
    error text
);


--
-- Name: mail; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.mail WITH (security_barrier='true') AS
 SELECT message_id,
    "user",
    recipients,
    subject,
    written_at,
    sent_at,
    tries,
    error,
    (content IS NOT NULL) AS waiting
   FROM jobmeter_data.mail_outbox
  WHERE (( SELECT jobmeter.sees_all() AS sees_all) OR ("user" = (CURRENT_USER)::text));


--
-- Name: mig_samples; Type: VIEW; Schema: jobmeter; Owner: -
--

CREATE VIEW jobmeter.mig_samples WITH (security_barrier='true') AS
 SELECT s.packed_at,
    (s.packed_at + ((v.offset_ms)::double precision * '00:00:00.001'::interval)) AS at,
    s.cluster,
    s.host,
    s.gpu_uuids[v."position"] AS gpu_uuid,
    v.gpu_instance_id,
    v.sm AS sm_active,
    COALESCE(v.sm_max, v.sm) AS sm_active_max,
    COALESCE(v.sm_min, v.sm) AS sm_active_min,
    v.memory_used_bytes
   FROM jobmeter_data.node_samples s,
    LATERAL UNNEST(s.mig_offset_ms, s.mig_position, s.mig_gpu_instance_id, s.mig_sm_active, s.mig_sm_active_max, s.mig_sm_active_min, s.mig_memory_used_bytes) v(offset_ms, "position", gpu_instance_id, sm, sm_max, sm_min, memory_used_bytes)
  WHERE ( SELECT jobmeter.sees_all() AS sees_all);


--
-- Name: flyway_schema_history; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);


--
-- Name: mail_due; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.mail_due (
    kind text NOT NULL,
    key text NOT NULL,
    cluster text NOT NULL,
    job text NOT NULL,
    "user" text NOT NULL,
    submitted_at timestamp with time zone,
    due_at timestamp with time zone NOT NULL,
    done boolean NOT NULL
);


--
-- Name: mail_opt_outs; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.mail_opt_outs (
    "user" text NOT NULL
);


--
-- Name: mail_state; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.mail_state (
    only_row boolean NOT NULL,
    since timestamp with time zone NOT NULL,
    looked_at timestamp with time zone NOT NULL,
    CONSTRAINT mail_state_only_row_check CHECK (only_row)
);


--
-- Name: offsets; Type: TABLE; Schema: jobmeter_data; Owner: -
--

CREATE TABLE jobmeter_data.offsets (
    topic_id text NOT NULL,
    partition integer NOT NULL,
    next_offset bigint NOT NULL
);


--
-- Data for Name: bridges; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.bridges VALUES ('c', '2027-01-02 13:08:56.981+00', '2027-01-02 13:09:05.154457+00');


--
-- Data for Name: collectors; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.collectors VALUES ('c', 'n1', '2027-01-02 13:08:57.113+00', '2026-03-02 08:16:10+00', NULL, 'READY', '590.48.01', 10000, NULL, 0, '[{"uuid": "GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2", "index": 0, "minor": 1, "model": "NVIDIA H100 80GB HBM3", "compute_mode": "SHARED", "mig_instances": [], "memory_total_bytes": 85899345920}, {"uuid": "GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb", "index": 1, "minor": 0, "model": "NVIDIA H100 80GB HBM3", "compute_mode": "SHARED", "mig_instances": [], "memory_total_bytes": 85899345920}]', '[{"gpu": 0, "uses": [], "health": {"lost": false, "xids": [], "ecc_corrected": 0, "slowed_percent": 0.0, "ecc_uncorrected": 0, "throttle_reasons": 1, "power_limit_watts": 700.0, "temperature_celsius": 32.0}, "sm_active": {"avg": 0.0, "max": 0.0, "min": 0.0}, "power_watts": {"avg": 70.0, "max": 73.5, "min": 66.5}, "utilization": {"avg": 0.0, "max": 0.0, "min": 0.0}, "mig_instances": [], "memory_used_bytes": 0, "energy_millijoules": 1125310600232, "memory_utilization": {"avg": 0.0, "max": 0.0, "min": 0.0}}, {"gpu": 1, "uses": [], "health": {"lost": false, "xids": [], "ecc_corrected": 0, "slowed_percent": 0.0, "ecc_uncorrected": 0, "throttle_reasons": 1, "power_limit_watts": 700.0, "temperature_celsius": 32.0}, "sm_active": {"avg": 0.0, "max": 0.0, "min": 0.0}, "power_watts": {"avg": 70.0, "max": 73.5, "min": 66.5}, "utilization": {"avg": 0.0, "max": 0.0, "min": 0.0}, "mig_instances": [], "memory_used_bytes": 0, "energy_millijoules": 830104918651, "memory_utilization": {"avg": 0.0, "max": 0.0, "min": 0.0}}]');


--
-- Data for Name: consumers; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--



--
-- Data for Name: dead_letters; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.dead_letters VALUES ('job-reports', 0, 2, '2027-01-02 13:09:02.193+00', 'unknown schema 696eb3d610027f8d', '/', 10);


--
-- Data for Name: flyway_schema_history; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"jobmeter_data"', NULL, 'jobmeter', '2027-01-02 13:09:04.013367', 0, true);
INSERT INTO jobmeter_data.flyway_schema_history VALUES (1, '1', 'tables', 'SQL', 'V1__tables.sql', -219980622, 'jobmeter', '2027-01-02 13:09:04.116254', 288, true);
INSERT INTO jobmeter_data.flyway_schema_history VALUES (2, NULL, 'views', 'SQL', 'R__views.sql', -2141345713, 'jobmeter', '2027-01-02 13:09:04.496097', 188, true);


--
-- Data for Name: gpu_charges; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.gpu_charges VALUES ('2026-03-02 08:13:50.5+00', '2026-03-02 08:15:30.5+00', '2027-01-02 13:09:05.154457+00', 100, 0, 1, false, true, true, true, true, NULL, 0, 70000, 'c', 'NVIDIA H100 80GB HBM3', 'user1', 'project1', 'project1', 'gpu', 'n1', 'c/1/1772439200/1772439230');
INSERT INTO jobmeter_data.gpu_charges VALUES ('2026-03-02 08:14:00.5+00', '2026-03-02 08:14:30.5+00', '2027-01-02 13:09:05.154457+00', 15, 0, 1, false, true, true, true, true, NULL, 10.5, 7770, 'c', 'NVIDIA H100 80GB HBM3', 'user2', 'project2', 'project2', 'gpu', 'n1', 'c/2/1772439210/1772439240');


--
-- Data for Name: gpu_incidents; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--



--
-- Data for Name: job_events; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.job_events VALUES ('2026-03-02 08:13:20+00', 'c/1/1772439200/-', 'SUBMITTED', 'c', '1', 'user1', NULL, '{"user": "user1", "group": "project1", "queue": "gpu", "job_id": "1", "attempt": 1, "cluster": "c", "project": "project1", "request": {"memory_bytes": 4294967296, "memory_scope": "HOST"}, "job_name": "train", "scheduler": "SLURM", "node_job_id": "1", "submitted_at": "2026-03-02T08:13:20Z"}', NULL, '[]', NULL);
INSERT INTO jobmeter_data.job_events VALUES ('2026-03-02 08:13:30+00', 'c/2/1772439210/-', 'SUBMITTED', 'c', '2', 'user2', NULL, '{"user": "user2", "group": "project2", "queue": "gpu", "job_id": "2", "attempt": 1, "cluster": "c", "project": "project2", "request": {"memory_bytes": 4294967296, "memory_scope": "HOST"}, "job_name": "größe", "scheduler": "SLURM", "node_job_id": "2", "submitted_at": "2026-03-02T08:13:30Z"}', NULL, '[]', NULL);
INSERT INTO jobmeter_data.job_events VALUES ('2026-03-02 08:13:50+00', 'c/1/1772439200/1772439230', 'STARTED', 'c', '1', 'user1', NULL, '{"user": "user1", "group": "project1", "queue": "gpu", "job_id": "1", "attempt": 1, "cluster": "c", "project": "project1", "request": {"memory_bytes": 4294967296, "memory_scope": "HOST"}, "job_name": "train", "scheduler": "SLURM", "started_at": "2026-03-02T08:13:50Z", "node_job_id": "1", "submitted_at": "2026-03-02T08:13:20Z"}', '{"cores": 4, "hosts": [{"gpus": [{"id": 0, "exclusive": true}], "host": "n1.example.org", "cores": 4, "memory_bytes": 4294967296}], "gpu_count": 1}', '[]', NULL);
INSERT INTO jobmeter_data.job_events VALUES ('2026-03-02 08:14:00+00', 'c/2/1772439210/1772439240', 'STARTED', 'c', '2', 'user2', NULL, '{"user": "user2", "group": "project2", "queue": "gpu", "job_id": "2", "attempt": 1, "cluster": "c", "project": "project2", "request": {"memory_bytes": 4294967296, "memory_scope": "HOST"}, "job_name": "größe", "scheduler": "SLURM", "started_at": "2026-03-02T08:14:00Z", "node_job_id": "2", "submitted_at": "2026-03-02T08:13:30Z"}', '{"cores": 4, "hosts": [{"gpus": [{"id": 1, "share": 0.5, "exclusive": false}], "host": "n1.example.org", "cores": 4, "memory_bytes": 4294967296}], "gpu_count": 1}', '[]', NULL);
INSERT INTO jobmeter_data.job_events VALUES ('2026-03-02 08:14:30+00', 'c/2/1772439210/1772439240', 'FINISHED', 'c', '2', 'user2', NULL, '{"user": "user2", "group": "project2", "queue": "gpu", "job_id": "2", "attempt": 1, "cluster": "c", "project": "project2", "request": {"memory_bytes": 4294967296, "memory_scope": "HOST"}, "job_name": "größe", "scheduler": "SLURM", "started_at": "2026-03-02T08:14:00Z", "node_job_id": "2", "submitted_at": "2026-03-02T08:13:30Z"}', '{"cores": 4, "hosts": [{"gpus": [{"id": 1, "share": 0.5, "exclusive": false}], "host": "n1.example.org", "cores": 4, "memory_bytes": 4294967296}], "gpu_count": 1}', '[]', '{"state": "OUT_OF_MEMORY", "totals": {"gpus": [], "cpu_seconds": 58.8}, "exit_code": 1}');
INSERT INTO jobmeter_data.job_events VALUES ('2026-03-02 08:15:30+00', 'c/1/1772439200/1772439230', 'FINISHED', 'c', '1', 'user1', NULL, '{"user": "user1", "group": "project1", "queue": "gpu", "job_id": "1", "attempt": 1, "cluster": "c", "project": "project1", "request": {"memory_bytes": 4294967296, "memory_scope": "HOST"}, "job_name": "train", "scheduler": "SLURM", "started_at": "2026-03-02T08:13:50Z", "node_job_id": "1", "submitted_at": "2026-03-02T08:13:20Z"}', '{"cores": 4, "hosts": [{"gpus": [{"id": 0, "exclusive": true}], "host": "n1.example.org", "cores": 4, "memory_bytes": 4294967296}], "gpu_count": 1}', '[]', '{"state": "COMPLETED", "totals": {"gpus": [], "cpu_seconds": 196.0}, "exit_code": 0}');


--
-- Data for Name: known_models; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.known_models VALUES ('c', 'NVIDIA H100 80GB HBM3');
INSERT INTO jobmeter_data.known_models VALUES ('c', '');


--
-- Data for Name: ledger_lines; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.ledger_lines VALUES ('2026-03-02 08:00:00+00', 'c', 'n1', 'GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2', 'UNALLOCATED', '', 'NVIDIA H100 80GB HBM3', 4200000, 75, 0, NULL, false, '2027-01-02 13:09:05.154457+00');
INSERT INTO jobmeter_data.ledger_lines VALUES ('2026-03-02 08:00:00+00', 'c', 'n1', 'GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2', 'RUN', 'c/2/1772439210/1772439240', 'NVIDIA H100 80GB HBM3', 7770000, 15, 0, 10.5, false, '2027-01-02 13:09:05.154457+00');
INSERT INTO jobmeter_data.ledger_lines VALUES ('2026-03-02 08:00:00+00', 'c', 'n1', 'GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb', 'UNALLOCATED', '', 'NVIDIA H100 80GB HBM3', 1435000, 20.5, 0, NULL, false, '2027-01-02 13:09:05.154457+00');
INSERT INTO jobmeter_data.ledger_lines VALUES ('2026-03-02 08:00:00+00', 'c', 'n1', 'GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb', 'RUN', 'c/1/1772439200/1772439230', 'NVIDIA H100 80GB HBM3', 48650000, 69.5, 0, 0, false, '2027-01-02 13:09:05.154457+00');
INSERT INTO jobmeter_data.ledger_lines VALUES ('2026-03-02 08:15:00+00', 'c', 'n1', 'GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2', 'UNALLOCATED', '', 'NVIDIA H100 80GB HBM3', 4900000, 70, 0, NULL, false, '2027-01-02 13:09:05.154457+00');
INSERT INTO jobmeter_data.ledger_lines VALUES ('2026-03-02 08:15:00+00', 'c', 'n1', 'GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb', 'RUN', 'c/1/1772439200/1772439230', 'NVIDIA H100 80GB HBM3', 21350000, 30.5, 0, 0, false, '2027-01-02 13:09:05.154457+00');
INSERT INTO jobmeter_data.ledger_lines VALUES ('2026-03-02 08:15:00+00', 'c', 'n1', 'GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb', 'UNALLOCATED', '', 'NVIDIA H100 80GB HBM3', 2765000, 39.5, 0, NULL, false, '2027-01-02 13:09:05.154457+00');


--
-- Data for Name: ledger_periods; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.ledger_periods VALUES ('2026-03-02 08:00:00+00', 'c', 'n1', 'GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2', 'NVIDIA H100 80GB HBM3', '2026-03-02 08:15:00+00', 11970000);
INSERT INTO jobmeter_data.ledger_periods VALUES ('2026-03-02 08:00:00+00', 'c', 'n1', 'GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb', 'NVIDIA H100 80GB HBM3', '2026-03-02 08:15:00+00', 50085000);
INSERT INTO jobmeter_data.ledger_periods VALUES ('2026-03-02 08:15:00+00', 'c', 'n1', 'GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2', 'NVIDIA H100 80GB HBM3', '2026-03-02 08:16:10+00', 4900000);
INSERT INTO jobmeter_data.ledger_periods VALUES ('2026-03-02 08:15:00+00', 'c', 'n1', 'GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb', 'NVIDIA H100 80GB HBM3', '2026-03-02 08:16:10+00', 24115000);


--
-- Data for Name: ledger_totals; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.ledger_totals VALUES ('2026-03-02 08:15:00+00', 'c', 'NVIDIA H100 80GB HBM3', '2027-01-02 13:09:05.154457+00', 2, 29015000, 21350000, 7665000, 0, 0, 140, 30.5, 109.5, 30.5, 0);
INSERT INTO jobmeter_data.ledger_totals VALUES ('2026-03-02 08:00:00+00', 'c', 'NVIDIA H100 80GB HBM3', '2027-01-02 13:09:05.154457+00', 2, 62055000, 56420000, 5635000, 0, 0, 180, 84.5, 95.5, 84.5, 10.5);


--
-- Data for Name: live_runs; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--



--
-- Data for Name: mail_due; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--



--
-- Data for Name: mail_opt_outs; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--



--
-- Data for Name: mail_outbox; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--



--
-- Data for Name: mail_state; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--



--
-- Data for Name: node_samples; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:13:30+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125293730232,830030718651}', '{70,70}', '{73.5,73.5}', '{66.5,66.5}', '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,32}', '{700,700}', '{1,1}', '{0,0}', '{0,0}', '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:13:39.998+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125294430092,830031418511}', '{70,70}', '{73.5,73.5}', '{66.5,66.5}', '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,32}', '{700,700}', '{1,1}', '{0,0}', '{0,0}', '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:13:49.997+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125295130022,830032118441}', '{70,70}', '{73.5,73.5}', '{66.5,66.5}', '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,32}', '{700,700}', '{1,1}', '{0,0}', '{0,0}', '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:13:50.5+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125295165232,830032153651}', '{70,70}', '{73.5,73.5}', '{66.5,66.5}', '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,32}', '{700,700}', '{1,1}', '{0,0}', '{0,0}', '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0}', '{1}', '{t}', NULL, '{0}', NULL, NULL, '{0}', '{0}', '{0}', '{0}', NULL, '{0}', '{1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:14:00.5+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125295865232,830039153651}', '{70,700}', '{73.5,735}', '{66.5,665}', '{0,100}', NULL, '{NULL,95}', '{0,45}', '{NULL,47.25}', '{NULL,42.75}', '{0,70}', '{NULL,73.5}', '{NULL,66.5}', '{0,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,72}', '{700,700}', '{1,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0}', '{2}', '{1}', NULL, '{6442450944}', '{100}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0,0}', '{1,2}', '{NULL,t}', NULL, '{20000000,0}', NULL, NULL, '{1073741824,0}', '{1073741824,0}', '{2147483648,0}', '{1073741824,0}', NULL, '{0,0}', '{1,1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:14:10.498+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125298454714,830046152251}', '{259,700}', '{271.95,735}', '{246.05,665}', '{30,100}', '{31.5,NULL}', '{28.5,95}', '{13.5,45}', '{14.175,47.25}', '{12.825,42.75}', '{21,70}', '{22.05,73.5}', '{19.95,66.5}', '{6442450944,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{44,72}', '{700,700}', '{0,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0,0}', '{1,2}', '{2,1}', NULL, '{6442450944,6442450944}', '{30,92}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0,0}', '{1,2}', NULL, NULL, '{39996000,19996000}', NULL, NULL, '{1073741824,1073741824}', '{1073741824,1073741824}', '{2147483648,2147483648}', '{1073741824,1073741824}', NULL, '{0,0}', '{1,1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:14:20.496+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125301044196,830053150851}', '{259,700}', '{271.95,735}', '{246.05,665}', '{30,100}', '{31.5,NULL}', '{28.5,95}', '{13.5,45}', '{14.175,47.25}', '{12.825,42.75}', '{21,70}', '{22.05,73.5}', '{19.95,66.5}', '{6442450944,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{44,72}', '{700,700}', '{0,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0,0}', '{1,2}', '{2,1}', NULL, '{6442450944,6442450944}', '{32,100}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0,0}', '{1,2}', NULL, NULL, '{59992000,39992000}', NULL, NULL, '{1073741824,1073741824}', '{1073741824,1073741824}', '{2147483648,2147483648}', '{1073741824,1073741824}', NULL, '{0,0}', '{1,1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:14:30.494+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125303633678,830060149451}', '{259,700}', '{271.95,735}', '{246.05,665}', '{30,100}', '{31.5,NULL}', '{28.5,95}', '{13.5,45}', '{14.175,47.25}', '{12.825,42.75}', '{21,70}', '{22.05,73.5}', '{19.95,66.5}', '{6442450944,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{44,72}', '{700,700}', '{0,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0,0}', '{1,2}', '{2,1}', NULL, '{6442450944,6442450944}', '{31,100}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0,0}', '{1,2}', NULL, NULL, '{79988000,59988000}', NULL, NULL, '{1073741824,1073741824}', '{1073741824,1073741824}', '{2147483648,2147483648}', '{1073741824,1073741824}', NULL, '{0,0}', '{1,1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:14:30.5+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125303635232,830060153651}', '{259,700}', '{271.95,735}', '{246.05,665}', '{30,100}', '{31.5,NULL}', '{28.5,95}', '{13.5,45}', '{14.175,47.25}', '{12.825,42.75}', '{21,70}', '{22.05,73.5}', '{19.95,66.5}', '{6442450944,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{44,72}', '{700,700}', '{0,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0,0}', '{1,2}', '{2,1}', NULL, '{6442450944,6442450944}', '{30,99}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0,0}', '{1,2}', NULL, '{NULL,t}', '{80000000,60000000}', NULL, NULL, '{1073741824,1073741824}', '{1073741824,1073741824}', '{2147483648,2147483648}', '{1073741824,1073741824}', NULL, '{0,0}', '{1,1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:14:31.7+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125303719232,830060993651}', '{70,700}', '{73.5,735}', '{66.5,665}', '{0,100}', NULL, '{NULL,95}', '{0,45}', '{NULL,47.25}', '{NULL,42.75}', '{0,70}', '{NULL,73.5}', '{NULL,66.5}', '{0,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,72}', '{700,700}', '{1,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0}', '{2}', '{1}', NULL, '{6442450944}', '{100}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0}', '{1}', NULL, NULL, '{82400000}', NULL, NULL, '{1073741824}', '{1073741824}', '{2147483648}', '{1073741824}', NULL, '{0}', '{1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:14:41.699+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125304419162,830067992951}', '{70,700}', '{73.5,735}', '{66.5,665}', '{0,100}', NULL, '{NULL,95}', '{0,45}', '{NULL,47.25}', '{NULL,42.75}', '{0,70}', '{NULL,73.5}', '{NULL,66.5}', '{0,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,72}', '{700,700}', '{1,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0}', '{2}', '{1}', NULL, '{6442450944}', '{100}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0}', '{1}', NULL, NULL, '{102398000}', NULL, NULL, '{1073741824}', '{1073741824}', '{2147483648}', '{1073741824}', NULL, '{0}', '{1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:14:51.698+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125305119092,830074992251}', '{70,700}', '{73.5,735}', '{66.5,665}', '{0,100}', NULL, '{NULL,95}', '{0,45}', '{NULL,47.25}', '{NULL,42.75}', '{0,70}', '{NULL,73.5}', '{NULL,66.5}', '{0,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,72}', '{700,700}', '{1,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0}', '{2}', '{1}', NULL, '{6442450944}', '{95}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0}', '{1}', NULL, NULL, '{122396000}', NULL, NULL, '{1073741824}', '{1073741824}', '{2147483648}', '{1073741824}', NULL, '{0}', '{1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:15:01.698+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125305819092,830081992251}', '{70,700}', '{73.5,735}', '{66.5,665}', '{0,100}', NULL, '{NULL,95}', '{0,45}', '{NULL,47.25}', '{NULL,42.75}', '{0,70}', '{NULL,73.5}', '{NULL,66.5}', '{0,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,72}', '{700,700}', '{1,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0}', '{2}', '{1}', NULL, '{6442450944}', '{100}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0}', '{1}', NULL, NULL, '{142396000}', NULL, NULL, '{1073741824}', '{1073741824}', '{2147483648}', '{1073741824}', NULL, '{0}', '{1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:15:11.696+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125306518952,830088990851}', '{70,700}', '{73.5,735}', '{66.5,665}', '{0,100}', NULL, '{NULL,95}', '{0,45}', '{NULL,47.25}', '{NULL,42.75}', '{0,70}', '{NULL,73.5}', '{NULL,66.5}', '{0,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,72}', '{700,700}', '{1,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0}', '{2}', '{1}', NULL, '{6442450944}', '{100}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0}', '{1}', NULL, NULL, '{162392000}', NULL, NULL, '{1073741824}', '{1073741824}', '{2147483648}', '{1073741824}', NULL, '{0}', '{1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:15:21.696+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125307218952,830095990851}', '{70,700}', '{73.5,735}', '{66.5,665}', '{0,100}', NULL, '{NULL,95}', '{0,45}', '{NULL,47.25}', '{NULL,42.75}', '{0,70}', '{NULL,73.5}', '{NULL,66.5}', '{0,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,72}', '{700,700}', '{1,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0}', '{2}', '{1}', NULL, '{6442450944}', '{96}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0}', '{1}', NULL, NULL, '{182392000}', NULL, NULL, '{1073741824}', '{1073741824}', '{2147483648}', '{1073741824}', NULL, '{0}', '{1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:15:30.5+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125307835232,830102153651}', '{70,700}', '{73.5,735}', '{66.5,665}', '{0,100}', NULL, '{NULL,95}', '{0,45}', '{NULL,47.25}', '{NULL,42.75}', '{0,70}', '{NULL,73.5}', '{NULL,66.5}', '{0,6442450944}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,72}', '{700,700}', '{1,4}', '{0,0}', '{0,0}', '{0,0}', NULL, '{0}', '{2}', '{1}', NULL, '{6442450944}', '{100}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{0}', '{1}', NULL, '{t}', '{200000000}', NULL, NULL, '{1073741824}', '{1073741824}', '{2147483648}', '{1073741824}', NULL, '{0}', '{1}', NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:15:31.7+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125307919232,830102237651}', '{70,70}', '{73.5,73.5}', '{66.5,66.5}', '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,32}', '{700,700}', '{1,1}', '{0,0}', '{0,0}', '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:15:41.7+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125308619232,830102937651}', '{70,70}', '{73.5,73.5}', '{66.5,66.5}', '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,32}', '{700,700}', '{1,1}', '{0,0}', '{0,0}', '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:15:51.7+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125309319232,830103637651}', '{70,70}', '{73.5,73.5}', '{66.5,66.5}', '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,32}', '{700,700}', '{1,1}', '{0,0}', '{0,0}', '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:16:01.698+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125310019092,830104337511}', '{70,70}', '{73.5,73.5}', '{66.5,66.5}', '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,32}', '{700,700}', '{1,1}', '{0,0}', '{0,0}', '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO jobmeter_data.node_samples VALUES ('2026-03-02 08:16:10+00', 'c', 'n1', '{GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2,GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb}', '{0,0}', '{1,2}', '{1125310600232,830104918651}', '{70,70}', '{73.5,73.5}', '{66.5,66.5}', '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{32,32}', '{700,700}', '{1,1}', '{0,0}', '{0,0}', '{0,0}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);


--
-- Data for Name: offsets; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.offsets VALUES ('sRO1heoOQSOHlvvkMPhoTA', 0, 22);
INSERT INTO jobmeter_data.offsets VALUES ('P1SD7pnGSuKlDWsceg932w', 0, 0);
INSERT INTO jobmeter_data.offsets VALUES ('5GUhQE88TA2ABpJ7aJFCGg', 0, 6);
INSERT INTO jobmeter_data.offsets VALUES ('hPc07cwfSwKIHjNp5MHMSA', 0, 8);
INSERT INTO jobmeter_data.offsets VALUES ('fhQ0MA3kRGKfYax5IGKPWQ', 0, 5);
INSERT INTO jobmeter_data.offsets VALUES ('Y906cbhfTCa5m4scplcmJA', 0, 4);


--
-- Data for Name: rates; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--



--
-- Data for Name: report_revisions; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.report_revisions VALUES ('c/1/1772439200/1772439230', 'c', '1', 1, 1, true, '2027-01-02 13:09:01.945+00', false, 'SLURM', NULL, 'user1', 'project1', 'project1', 'gpu', NULL, 'train', 'COMPLETED', NULL, '2026-03-02 08:13:20+00', '2026-03-02 08:13:50+00', '2026-03-02 08:15:30+00', 30, 100, 0, 0, '{n1.example.org}', 4, 1, 400, 200, 'COLLECTOR', 0.5, 4294967296, 1073741824, 1073741824, 1073741824, 2147483648, 'COLLECTOR', 0.25, 70000, 1, 0.027777777777777776, 0, 100, '[{"host": "n1.example.org", "uuid": "GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb", "model": "NVIDIA H100 80GB HBM3", "health": {"lost": false, "xids": [], "ecc_corrected": 0, "slowed_seconds": 0.0, "ecc_uncorrected": 0, "throttle_reasons": 4, "temperature_max_celsius": 72.0}, "seconds": 100.0, "coverage": 1.0, "evidence": {"known_seconds": 100.0, "counter_resets": 0, "shared_seconds": 0.0, "weighted_seconds": 0.0, "device_millijoules": 70000000, "own_idle_millijoules": 0, "from_power_millijoules": 0, "own_active_millijoules": 0, "counter_end_millijoules": 830102153651, "shared_idle_millijoules": 0, "counter_start_millijoules": 830032153651, "shared_active_millijoules": 0}, "gpu_hours": 0.027777777777777776, "sm_active": {"avg": 70.0, "max": 73.5, "min": 66.5}, "utilization": {"avg": 100.0, "max": 100.0, "min": 95.0}, "scheduler_id": 0, "energy_joules": 70000.0, "energy_method": "COUNTER", "identified_by": "SCHEDULER", "idle_gpu_hours": 0.0, "energy_estimated": false, "idle_tail_seconds": 0.0, "memory_peak_bytes": 6442450944, "memory_total_bytes": 85899345920, "memory_utilization": {"avg": 45.0, "max": 47.25, "min": 42.75}}]', 1, '[]', '[]', '[{"host": "n1.example.org", "cores": 4, "coverage": 1.0, "oom_kills": 0, "processes": 1, "end_method": "BOUNDARY_SAMPLE", "window_end": "2026-03-02T08:15:30.500Z", "cpu_seconds": 200.0, "start_method": "BOUNDARY_SAMPLE", "window_start": "2026-03-02T08:13:50.500Z", "collector_host": "n1", "cache_peak_bytes": 1073741824, "memory_peak_bytes": 1073741824, "memory_average_bytes": 1073741824, "memory_with_cache_peak_bytes": 2147483648}]', '{"memory_bytes": 4294967296, "memory_scope": "HOST"}', '{"gpus": [], "cpu_seconds": 196.0}', '[{"start": "2026-03-02T08:13:50Z", "metric": "cpu_cores", "values": [2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0], "step_seconds": 1}, {"start": "2026-03-02T08:13:50Z", "metric": "memory_bytes", "values": [1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820], "step_seconds": 1}, {"start": "2026-03-02T08:13:50Z", "metric": "gpu_utilization", "values": [100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0], "step_seconds": 1}, {"start": "2026-03-02T08:13:50Z", "metric": "gpu_power_watts", "values": [700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0], "step_seconds": 1}, {"start": "2026-03-02T08:13:50Z", "metric": "gpu_memory_bytes", "values": [6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900], "step_seconds": 1}, {"host": "n1.example.org", "start": "2026-03-02T08:13:50Z", "metric": "gpu_utilization", "values": [100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0], "gpu_uuid": "GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb", "step_seconds": 1}, {"host": "n1.example.org", "start": "2026-03-02T08:13:50Z", "metric": "gpu_power_watts", "values": [700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0, 700.0], "gpu_uuid": "GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb", "step_seconds": 1}, {"host": "n1.example.org", "start": "2026-03-02T08:13:50Z", "metric": "gpu_memory_bytes", "values": [6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900], "gpu_uuid": "GPU-b07be74f-7453-3786-9e19-9a02a6f13ceb", "step_seconds": 1}]', false, '2027-01-02 13:09:05.154457+00', NULL);
INSERT INTO jobmeter_data.report_revisions VALUES ('c/2/1772439210/1772439240', 'c', '2', 1, 1, true, '2027-01-02 13:09:01.945+00', false, 'SLURM', NULL, 'user2', 'project2', 'project2', 'gpu', NULL, 'größe', 'OUT_OF_MEMORY', NULL, '2026-03-02 08:13:30+00', '2026-03-02 08:14:00+00', '2026-03-02 08:14:30+00', 30, 30, 0, 1, '{n1.example.org}', 4, 1, 120, 60, 'COLLECTOR', 0.5, 4294967296, 1073741824, 1073741824, 1073741824, 2147483648, 'COLLECTOR', 0.25, 7770, 1, 0.004166666666666667, 0.002916666666666667, 30, '[{"host": "n1.example.org", "uuid": "GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2", "model": "NVIDIA H100 80GB HBM3", "health": {"lost": false, "xids": [], "ecc_corrected": 0, "slowed_seconds": 0.0, "ecc_uncorrected": 0, "throttle_reasons": 0, "temperature_max_celsius": 44.0}, "seconds": 30.0, "coverage": 1.0, "evidence": {"known_seconds": 30.0, "counter_resets": 0, "shared_seconds": 0.0, "weighted_seconds": 0.0, "device_millijoules": 7770000, "own_idle_millijoules": 0, "from_power_millijoules": 0, "own_active_millijoules": 0, "counter_end_millijoules": 1125303635232, "shared_idle_millijoules": 0, "counter_start_millijoules": 1125295865232, "shared_active_millijoules": 0}, "gpu_hours": 0.004166666666666667, "sm_active": {"avg": 21.0, "max": 22.049999237060547, "min": 19.950000762939453}, "utilization": {"avg": 30.0, "max": 31.5, "min": 28.5}, "scheduler_id": 1, "energy_joules": 7770.0, "energy_method": "COUNTER", "identified_by": "SCHEDULER", "idle_gpu_hours": 0.002916666666666667, "energy_estimated": false, "idle_tail_seconds": 0.0, "memory_peak_bytes": 6442450944, "memory_total_bytes": 85899345920, "memory_utilization": {"avg": 13.5, "max": 14.175000190734863, "min": 12.824999809265137}}]', 1, '[{"code": "MEMORY_EXHAUSTED", "title": "out of memory", "advice": "Try 8.0 GiB in all; the next report will tell how much it needs.", "figures": {"memory_had_bytes": 4294967296}, "evidence": "It was killed for lack of memory, with 4.0 GiB requested.", "severity": "CRITICAL", "directives": ["#SBATCH --mem=8G"]}]', '[]', '[{"host": "n1.example.org", "cores": 4, "coverage": 1.0, "oom_kills": 0, "processes": 1, "end_method": "BOUNDARY_SAMPLE", "window_end": "2026-03-02T08:14:30.500Z", "cpu_seconds": 60.0, "start_method": "BOUNDARY_SAMPLE", "window_start": "2026-03-02T08:14:00.500Z", "collector_host": "n1", "cache_peak_bytes": 1073741824, "memory_peak_bytes": 1073741824, "memory_average_bytes": 1073741824, "memory_with_cache_peak_bytes": 2147483648}]', '{"memory_bytes": 4294967296, "memory_scope": "HOST"}', '{"gpus": [], "cpu_seconds": 58.8}', '[{"start": "2026-03-02T08:14:00Z", "metric": "cpu_cores", "values": [2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0], "step_seconds": 1}, {"start": "2026-03-02T08:14:00Z", "metric": "memory_bytes", "values": [1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820, 1073741820], "step_seconds": 1}, {"start": "2026-03-02T08:14:00Z", "metric": "gpu_utilization", "values": [30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0], "step_seconds": 1}, {"start": "2026-03-02T08:14:00Z", "metric": "gpu_power_watts", "values": [259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0], "step_seconds": 1}, {"start": "2026-03-02T08:14:00Z", "metric": "gpu_memory_bytes", "values": [6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900], "step_seconds": 1}, {"host": "n1.example.org", "start": "2026-03-02T08:14:00Z", "metric": "gpu_utilization", "values": [30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0, 30.0], "gpu_uuid": "GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2", "step_seconds": 1}, {"host": "n1.example.org", "start": "2026-03-02T08:14:00Z", "metric": "gpu_power_watts", "values": [259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0, 259.0], "gpu_uuid": "GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2", "step_seconds": 1}, {"host": "n1.example.org", "start": "2026-03-02T08:14:00Z", "metric": "gpu_memory_bytes", "values": [6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900, 6442450900], "gpu_uuid": "GPU-27cf5db2-5ce3-30dc-8856-322369f9dfa2", "step_seconds": 1}]', false, '2027-01-02 13:09:05.154457+00', NULL);


--
-- Data for Name: runs; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--

INSERT INTO jobmeter_data.runs VALUES ('c/1/1772439200/1772439230', 'c', '1', '1', 'user1', 'project1', 'project1', 'gpu', '2026-03-02 08:13:50+00');
INSERT INTO jobmeter_data.runs VALUES ('c/2/1772439210/1772439240', 'c', '2', '2', 'user2', 'project2', 'project2', 'gpu', '2026-03-02 08:14:00+00');


--
-- Data for Name: superseded_lines; Type: TABLE DATA; Schema: jobmeter_data; Owner: -
--



--
-- Name: bridges bridges_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.bridges
    ADD CONSTRAINT bridges_pkey PRIMARY KEY (cluster);


--
-- Name: collectors collectors_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.collectors
    ADD CONSTRAINT collectors_pkey PRIMARY KEY (cluster, host);


--
-- Name: consumers consumers_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.consumers
    ADD CONSTRAINT consumers_pkey PRIMARY KEY (consumer, topic);


--
-- Name: dead_letters dead_letters_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (topic, partition, "offset", received_at);


--
-- Name: flyway_schema_history flyway_schema_history_pk; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);


--
-- Name: gpu_incidents gpu_incidents_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.gpu_incidents
    ADD CONSTRAINT gpu_incidents_pkey PRIMARY KEY (gpu_uuid, kind, occurrence);


--
-- Name: job_events job_events_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.job_events
    ADD CONSTRAINT job_events_pkey PRIMARY KEY (run_id, kind, at);


--
-- Name: known_models known_models_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.known_models
    ADD CONSTRAINT known_models_pkey PRIMARY KEY (cluster, model);


--
-- Name: ledger_lines ledger_lines_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.ledger_lines
    ADD CONSTRAINT ledger_lines_pkey PRIMARY KEY (period_start, cluster, host, gpu_uuid, account, run_id);


--
-- Name: ledger_periods ledger_periods_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.ledger_periods
    ADD CONSTRAINT ledger_periods_pkey PRIMARY KEY (period_start, cluster, host, gpu_uuid);


--
-- Name: ledger_totals ledger_totals_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.ledger_totals
    ADD CONSTRAINT ledger_totals_pkey PRIMARY KEY (period_start, cluster, model, known_at);


--
-- Name: live_runs live_runs_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.live_runs
    ADD CONSTRAINT live_runs_pkey PRIMARY KEY (run_id);


--
-- Name: mail_due mail_due_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.mail_due
    ADD CONSTRAINT mail_due_pkey PRIMARY KEY (kind, key);


--
-- Name: mail_opt_outs mail_opt_outs_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.mail_opt_outs
    ADD CONSTRAINT mail_opt_outs_pkey PRIMARY KEY ("user");


--
-- Name: mail_outbox mail_outbox_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.mail_outbox
    ADD CONSTRAINT mail_outbox_pkey PRIMARY KEY (message_id);


--
-- Name: mail_state mail_state_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.mail_state
    ADD CONSTRAINT mail_state_pkey PRIMARY KEY (only_row);


--
-- Name: offsets offsets_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.offsets
    ADD CONSTRAINT offsets_pkey PRIMARY KEY (topic_id, partition);


--
-- Name: report_revisions report_revisions_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.report_revisions
    ADD CONSTRAINT report_revisions_pkey PRIMARY KEY (run_id, imported, revision);


--
-- Name: runs runs_pkey; Type: CONSTRAINT; Schema: jobmeter_data; Owner: -
--

ALTER TABLE ONLY jobmeter_data.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (run_id);


--
-- Name: flyway_schema_history_s_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX flyway_schema_history_s_idx ON jobmeter_data.flyway_schema_history USING btree (success);


--
-- Name: gpu_charges_run_id_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX gpu_charges_run_id_idx ON jobmeter_data.gpu_charges USING btree (run_id);


--
-- Name: gpu_charges_to_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX gpu_charges_to_at_idx ON jobmeter_data.gpu_charges USING btree (to_at);


--
-- Name: gpu_incidents_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX gpu_incidents_at_idx ON jobmeter_data.gpu_incidents USING btree (at);


--
-- Name: job_events_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX job_events_at_idx ON jobmeter_data.job_events USING btree (at);


--
-- Name: job_events_job_id_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX job_events_job_id_idx ON jobmeter_data.job_events USING btree (job_id);


--
-- Name: ledger_lines_run_id_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX ledger_lines_run_id_idx ON jobmeter_data.ledger_lines USING btree (run_id) WHERE (account = 'RUN'::text);


--
-- Name: live_runs_array_id_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX live_runs_array_id_idx ON jobmeter_data.live_runs USING btree (array_id) WHERE (array_id IS NOT NULL);


--
-- Name: mail_due_done_due_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX mail_due_done_due_at_idx ON jobmeter_data.mail_due USING btree (done, due_at);


--
-- Name: mail_outbox_next_try_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX mail_outbox_next_try_at_idx ON jobmeter_data.mail_outbox USING btree (next_try_at) WHERE (content IS NOT NULL);


--
-- Name: mail_outbox_written_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX mail_outbox_written_at_idx ON jobmeter_data.mail_outbox USING btree (written_at);


--
-- Name: node_samples_host_packed_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX node_samples_host_packed_at_idx ON jobmeter_data.node_samples USING btree (host, packed_at);


--
-- Name: node_samples_packed_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX node_samples_packed_at_idx ON jobmeter_data.node_samples USING brin (packed_at);


--
-- Name: report_revisions_array_id_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX report_revisions_array_id_idx ON jobmeter_data.report_revisions USING btree (array_id) WHERE (array_id IS NOT NULL);


--
-- Name: report_revisions_coalesce_coalesce1_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX report_revisions_coalesce_coalesce1_idx ON jobmeter_data.report_revisions USING btree (COALESCE(idle_gpu_hours, (0)::double precision), COALESCE((core_seconds - cpu_seconds), (0)::double precision));


--
-- Name: report_revisions_coalesce_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX report_revisions_coalesce_idx ON jobmeter_data.report_revisions USING btree (COALESCE(submitted_at, started_at, '-infinity'::timestamp with time zone));


--
-- Name: report_revisions_ended_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX report_revisions_ended_at_idx ON jobmeter_data.report_revisions USING btree (ended_at);


--
-- Name: report_revisions_job_id_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX report_revisions_job_id_idx ON jobmeter_data.report_revisions USING btree (job_id);


--
-- Name: report_revisions_stored_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX report_revisions_stored_at_idx ON jobmeter_data.report_revisions USING btree (stored_at) WHERE (NOT replayed);


--
-- Name: report_revisions_user_ended_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX report_revisions_user_ended_at_idx ON jobmeter_data.report_revisions USING btree ("user", ended_at);


--
-- Name: runs_cluster_node_job_id_started_at_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX runs_cluster_node_job_id_started_at_idx ON jobmeter_data.runs USING btree (cluster, node_job_id, started_at);


--
-- Name: superseded_lines_run_id_idx; Type: INDEX; Schema: jobmeter_data; Owner: -
--

CREATE INDEX superseded_lines_run_id_idx ON jobmeter_data.superseded_lines USING btree (run_id);


--
-- Name: SCHEMA jobmeter; Type: ACL; Schema: -; Owner: -
--

GRANT USAGE ON SCHEMA jobmeter TO PUBLIC;


--
-- Name: TABLE bridges; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.bridges TO PUBLIC;


--
-- Name: TABLE clusters; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.clusters TO PUBLIC;


--
-- Name: TABLE collectors; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.collectors TO PUBLIC;


--
-- Name: TABLE consumers; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.consumers TO PUBLIC;


--
-- Name: TABLE dead_letters; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.dead_letters TO PUBLIC;


--
-- Name: TABLE gpu_availability; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_availability TO PUBLIC;


--
-- Name: TABLE gpu_charges; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_charges TO PUBLIC;


--
-- Name: TABLE gpu_incidents; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_incidents TO PUBLIC;


--
-- Name: TABLE gpu_ledger; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_ledger TO PUBLIC;


--
-- Name: TABLE gpu_ledger_revisions; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_ledger_revisions TO PUBLIC;


--
-- Name: TABLE gpu_periods; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_periods TO PUBLIC;


--
-- Name: TABLE gpu_totals; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_totals TO PUBLIC;


--
-- Name: TABLE gpu_power; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_power TO PUBLIC;


--
-- Name: TABLE gpu_samples; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_samples TO PUBLIC;


--
-- Name: TABLE gpu_usage; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpu_usage TO PUBLIC;


--
-- Name: TABLE gpus; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.gpus TO PUBLIC;


--
-- Name: TABLE job_events; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_events TO PUBLIC;


--
-- Name: TABLE job_reports; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_reports TO PUBLIC;


--
-- Name: TABLE live_jobs; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.live_jobs TO PUBLIC;


--
-- Name: TABLE jobs; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.jobs TO PUBLIC;


--
-- Name: TABLE job_findings; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_findings TO PUBLIC;


--
-- Name: TABLE job_gpu_samples; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_gpu_samples TO PUBLIC;


--
-- Name: TABLE job_gpus; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_gpus TO PUBLIC;


--
-- Name: TABLE job_hosts; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_hosts TO PUBLIC;


--
-- Name: TABLE job_report_revisions; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_report_revisions TO PUBLIC;


--
-- Name: TABLE job_reports_by_time; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_reports_by_time TO PUBLIC;


--
-- Name: TABLE job_reports_by_waste; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_reports_by_waste TO PUBLIC;


--
-- Name: TABLE job_samples; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_samples TO PUBLIC;


--
-- Name: TABLE job_timelines; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.job_timelines TO PUBLIC;


--
-- Name: TABLE mail; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.mail TO PUBLIC;


--
-- Name: TABLE mig_samples; Type: ACL; Schema: jobmeter; Owner: -
--

GRANT SELECT ON TABLE jobmeter.mig_samples TO PUBLIC;


--
-- PostgreSQL database dump complete
--


