-- The tables, in the schema jobmeter_data. They may change; the views in the schema jobmeter are the interface.

-- Each revision of each report. The columns are the fields of JobReport.
CREATE TABLE report_revisions (
    run_id text NOT NULL,
    cluster text NOT NULL,
    job_id text NOT NULL,
    attempt integer NOT NULL,
    revision integer NOT NULL,
    complete boolean NOT NULL,
    issued_at timestamptz NOT NULL,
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
    submitted_at timestamptz,
    started_at timestamptz,
    ended_at timestamptz,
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
    -- It was stored by a command, and did not come through the live pipeline.
    replayed boolean NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT now(),
    -- When a later revision took its place.
    superseded_at timestamptz
);

-- Runs that are pending or running, in the same shape.
CREATE TABLE live_runs (LIKE report_revisions INCLUDING DEFAULTS, PRIMARY KEY (run_id));
CREATE INDEX ON live_runs (array_id) WHERE array_id IS NOT NULL;

ALTER TABLE report_revisions ADD PRIMARY KEY (run_id, imported, revision);
CREATE INDEX ON report_revisions (job_id);
CREATE INDEX ON report_revisions (array_id) WHERE array_id IS NOT NULL;
CREATE INDEX ON report_revisions ("user", ended_at);
CREATE INDEX ON report_revisions (ended_at);
CREATE INDEX ON report_revisions ((coalesce(submitted_at, started_at, '-infinity')));
CREATE INDEX ON report_revisions ((coalesce(idle_gpu_hours, 0)), (coalesce(core_seconds - cpu_seconds, 0)));
CREATE INDEX ON report_revisions (stored_at) WHERE NOT replayed;

-- Each revision's GPUs by host and model: narrow rows, so that a year of them is quickly added up. The times are the
-- run's first and last on any host. One row of a run is marked as its first, and so is one of each host and model.
CREATE TABLE gpu_charges (
    from_at timestamptz NOT NULL,
    to_at timestamptz NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT now(),
    seconds double precision NOT NULL,
    unmetered_seconds double precision NOT NULL,
    revision integer NOT NULL,
    imported boolean NOT NULL,
    booked boolean NOT NULL,
    first_of_run boolean NOT NULL,
    first_of_host boolean NOT NULL,
    first_of_model boolean NOT NULL,
    superseded_at timestamptz,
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
CREATE INDEX ON gpu_charges (to_at);
CREATE INDEX ON gpu_charges (run_id);

-- The scheduling decisions.
CREATE TABLE job_events (
    at timestamptz NOT NULL,
    run_id text NOT NULL,
    kind text NOT NULL,
    cluster text NOT NULL,
    job_id text NOT NULL,
    "user" text,
    reason text,
    job jsonb NOT NULL,
    placement jsonb,
    released_hosts jsonb NOT NULL,
    outcome jsonb,
    PRIMARY KEY (run_id, kind, at)
);
CREATE INDEX ON job_events (job_id);
CREATE INDEX ON job_events (at);

-- Whose each started run is, for the ledger and the samples.
CREATE TABLE runs (
    run_id text PRIMARY KEY,
    cluster text NOT NULL,
    job_id text NOT NULL,
    node_job_id text,
    "user" text,
    "group" text,
    project text,
    queue text,
    started_at timestamptz NOT NULL
);
CREATE INDEX ON runs (cluster, node_job_id, started_at);

CREATE TABLE ledger_periods (
    period_start timestamptz NOT NULL,
    cluster text NOT NULL,
    host text NOT NULL,
    gpu_uuid text NOT NULL,
    model text,
    through timestamptz NOT NULL,
    energy_millijoules bigint,
    PRIMARY KEY (period_start, cluster, host, gpu_uuid)
);

CREATE TABLE ledger_lines (
    period_start timestamptz NOT NULL,
    cluster text NOT NULL,
    host text NOT NULL,
    gpu_uuid text NOT NULL,
    account text NOT NULL,
    -- Empty unless the account is RUN.
    run_id text NOT NULL,
    model text,
    energy_millijoules bigint,
    gpu_seconds double precision NOT NULL,
    unmetered_gpu_seconds double precision NOT NULL,
    idle_gpu_seconds double precision,
    estimated boolean NOT NULL,
    stored_at timestamptz NOT NULL,
    PRIMARY KEY (period_start, cluster, host, gpu_uuid, account, run_id)
);
CREATE INDEX ON ledger_lines (run_id) WHERE account = 'RUN';

-- The lines of runs that were replaced after their period had settled, so that an invoice can be made again.
CREATE TABLE superseded_lines (LIKE ledger_lines, superseded_at timestamptz NOT NULL);
CREATE INDEX ON superseded_lines (run_id);

-- The ledger's sums. What came before its period had settled is in one row, and each later change in another.
CREATE TABLE ledger_totals (
    period_start timestamptz NOT NULL,
    cluster text NOT NULL,
    model text NOT NULL,
    known_at timestamptz NOT NULL,
    gpus bigint NOT NULL,
    devices_millijoules bigint NOT NULL,
    runs_millijoules bigint NOT NULL,
    unallocated_millijoules bigint NOT NULL,
    outside_jobs_millijoules bigint NOT NULL,
    not_attributable_millijoules bigint NOT NULL,
    gpu_seconds double precision NOT NULL,
    held_seconds double precision NOT NULL,
    free_seconds double precision NOT NULL,
    -- The part of the held time in which use was measured, and the part of that with no kernel running.
    measured_seconds double precision NOT NULL,
    idle_seconds double precision NOT NULL,
    PRIMARY KEY (period_start, cluster, model, known_at)
);

-- A row for each sample record. The arrays of one group are parallel, and one that would hold only nulls is null.
-- A reading's time is packed_at plus its offset. A position counts in gpu_uuids, from 1.
CREATE TABLE node_samples (
    packed_at timestamptz NOT NULL,
    cluster text NOT NULL,
    host text NOT NULL,
    gpu_uuids text[],

    gpu_offset_ms integer[], gpu_position integer[], energy_millijoules bigint[],
    power_watts real[], power_watts_max real[], power_watts_min real[],
    utilization real[], utilization_max real[], utilization_min real[],
    memory_utilization real[], memory_utilization_max real[], memory_utilization_min real[],
    sm_active real[], sm_active_max real[], sm_active_min real[],
    memory_used_bytes bigint[], sm_occupancy real[], tensor_active real[], dram_active real[],
    pcie_sent real[], pcie_received real[], nvlink_sent real[], nvlink_received real[],
    lost boolean[], temperature_celsius real[], power_limit_watts real[], throttle_reasons bigint[],
    slowed_percent real[],
    ecc_corrected bigint[], ecc_uncorrected bigint[], xids text[],

    use_offset_ms integer[], use_position integer[], use_node_job_id text[], use_gpu_instance_id integer[],
    use_memory_bytes bigint[], use_utilization real[],

    mig_offset_ms integer[], mig_position integer[], mig_gpu_instance_id integer[],
    mig_sm_active real[], mig_sm_active_max real[], mig_sm_active_min real[], mig_memory_used_bytes bigint[],

    job_offset_ms integer[], node_job_id text[], started boolean[], ended boolean[],
    cpu_microseconds bigint[], system_cpu_microseconds bigint[], cpu_wait_microseconds bigint[],
    memory_average_bytes bigint[], memory_peak_bytes bigint[], memory_with_cache_peak_bytes bigint[],
    cache_bytes bigint[],
    swap_bytes bigint[], oom_kills bigint[], processes integer[], threads integer[]
);
CREATE INDEX ON node_samples (host, packed_at);
CREATE INDEX ON node_samples USING brin (packed_at);

CREATE TABLE collectors (
    cluster text NOT NULL,
    host text NOT NULL,
    heard_at timestamptz NOT NULL,
    read_at timestamptz,
    rack text,
    driver_state text NOT NULL,
    driver_version text,
    interval_ms integer NOT NULL,
    clock_correction_ms bigint,
    dropped_samples bigint NOT NULL,
    gpus jsonb,
    -- The GPUs' part of the last reading.
    readings jsonb NOT NULL,
    PRIMARY KEY (cluster, host)
);

CREATE TABLE gpu_incidents (
    gpu_uuid text NOT NULL,
    kind text NOT NULL,
    occurrence text NOT NULL,
    at timestamptz NOT NULL,
    cluster text NOT NULL,
    host text NOT NULL,
    code bigint,
    PRIMARY KEY (gpu_uuid, kind, occurrence)
);
CREATE INDEX ON gpu_incidents (at);

CREATE TABLE bridges (
    cluster text PRIMARY KEY,
    through timestamptz NOT NULL,
    heard_at timestamptz NOT NULL
);

CREATE TABLE dead_letters (
    topic text NOT NULL,
    partition integer NOT NULL,
    "offset" bigint NOT NULL,
    received_at timestamptz NOT NULL,
    reason text NOT NULL,
    key text,
    value_bytes integer,
    PRIMARY KEY (topic, partition, "offset", received_at)
);

-- The GPU models in each cluster's reports, with an empty one for every cluster.
CREATE TABLE known_models (cluster text, model text, PRIMARY KEY (cluster, model));

-- The store's settings for cost and CO2, worked out for each model. A kWh is one of the boards'.
CREATE TABLE rates (
    model text NOT NULL,
    since timestamptz NOT NULL,
    until timestamptz NOT NULL,
    gpu_hour double precision,
    kwh double precision,
    co2_kilograms double precision
);

CREATE TABLE consumers (
    consumer text,
    topic text,
    records_behind bigint NOT NULL,
    position bigint NOT NULL,
    measured_at timestamptz NOT NULL,
    -- When it was last seen to have moved, or to have nothing to do.
    moved_at timestamptz NOT NULL,
    PRIMARY KEY (consumer, topic)
);

CREATE TABLE mail_state (
    only_row boolean PRIMARY KEY CHECK (only_row),
    since timestamptz NOT NULL,
    looked_at timestamptz NOT NULL
);

CREATE TABLE mail_due (
    kind text NOT NULL,
    key text NOT NULL,
    cluster text NOT NULL,
    job text NOT NULL,
    "user" text NOT NULL,
    submitted_at timestamptz,
    due_at timestamptz NOT NULL,
    done boolean NOT NULL,
    PRIMARY KEY (kind, key)
);
CREATE INDEX ON mail_due (done, due_at);

CREATE TABLE mail_outbox (
    message_id text PRIMARY KEY,
    "user" text NOT NULL,
    recipients text NOT NULL,
    subject text NOT NULL,
    -- Null once it has been sent or given up.
    content bytea,
    written_at timestamptz NOT NULL DEFAULT now(),
    next_try_at timestamptz NOT NULL DEFAULT now(),
    tries integer NOT NULL DEFAULT 0,
    sent_at timestamptz,
    error text
);
CREATE INDEX ON mail_outbox (written_at);
CREATE INDEX ON mail_outbox (next_try_at) WHERE content IS NOT NULL;

CREATE TABLE mail_opt_outs ("user" text PRIMARY KEY);

CREATE TABLE offsets (
    topic_id text NOT NULL,
    partition integer NOT NULL,
    next_offset bigint NOT NULL,
    PRIMARY KEY (topic_id, partition)
);

-- Rows that are written often are compressed by the cheaper method, where the server has it, and kept whole.
DO $$
DECLARE
    wide record;
BEGIN
    FOR wide IN
        SELECT attrelid::regclass AS owner, attname FROM pg_attribute
        WHERE attrelid = ANY (ARRAY['node_samples', 'collectors', 'live_runs', 'report_revisions']::regclass[])
          AND attnum > 0 AND attstorage = 'x'
    LOOP
        IF wide.owner <> 'report_revisions'::regclass THEN
            EXECUTE format('ALTER TABLE %s ALTER %I SET STORAGE MAIN', wide.owner, wide.attname);
        END IF;
        IF EXISTS (SELECT FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals)) THEN
            EXECUTE format('ALTER TABLE %s ALTER %I SET COMPRESSION lz4', wide.owner, wide.attname);
        END IF;
    END LOOP;
END $$;

-- Hypertables where the server has loaded TimescaleDB, which defines this setting. Plain tables otherwise.
DO $$
DECLARE
    home text;
    hypertable record;
BEGIN
    IF current_setting('timescaledb.disable_load', true) = 'off' THEN
        CREATE EXTENSION IF NOT EXISTS timescaledb SCHEMA public;
        SELECT extnamespace::regnamespace INTO home FROM pg_extension WHERE extname = 'timescaledb';
        FOR hypertable IN
            VALUES ('node_samples', 'packed_at', interval '1 day'),
                   ('ledger_periods', 'period_start', interval '30 days'),
                   ('ledger_lines', 'period_start', interval '30 days'),
                   ('job_events', 'at', interval '90 days')
        LOOP
            EXECUTE format(
                'SELECT %s.create_hypertable(%L, %L, chunk_time_interval => %L::interval, create_default_indexes => false)',
                home, hypertable.column1, hypertable.column2, hypertable.column3);
        END LOOP;
    END IF;
END
$$;

-- Drops the samples from before a time. Where the edition has the columnstore, it moves the closed chunks there.
CREATE PROCEDURE tend_samples(before timestamptz) LANGUAGE plpgsql AS $$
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
END $$;
