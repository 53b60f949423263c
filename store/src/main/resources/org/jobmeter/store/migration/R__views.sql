-- The interface. Every role may read these views, and sees the jobs of the user whose name it has. A role with USAGE on
-- the schema jobmeter_data sees everything. Each view is a security barrier, so that no function sees a hidden row.

CREATE SCHEMA IF NOT EXISTS jobmeter;

CREATE OR REPLACE FUNCTION jobmeter.sees_all() RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE
    RETURN pg_catalog.has_schema_privilege('jobmeter_data', 'USAGE');

-- By then a quarter of an hour has had its last reading from every host that is well.
CREATE OR REPLACE FUNCTION jobmeter.settled_at(period_start timestamptz) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN period_start + interval '17 minutes';

-- The fraction of a time that lies in a period.
CREATE OR REPLACE FUNCTION jobmeter.share(began timestamptz, ended timestamptz, since timestamptz, until timestamptz)
RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN ended <= began THEN (began >= since AND began < until)::integer
            ELSE greatest(0, date_part('epoch', least(ended, until) - greatest(began, since)))
                 / date_part('epoch', ended - began) END;

-- A time as Grafana's links want it.
CREATE OR REPLACE FUNCTION jobmeter.epoch_ms(at timestamptz) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (date_part('epoch', at) * 1000)::bigint::text;

-- A role chooses for itself. One that may write the table may choose for anybody.
CREATE OR REPLACE FUNCTION jobmeter.want_mail(wanted boolean, owner text DEFAULT NULL) RETURNS text
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF owner IS NULL OR NOT has_table_privilege(session_user, 'jobmeter_data.mail_opt_outs', 'INSERT') THEN
        owner := session_user;
    END IF;
    DELETE FROM jobmeter_data.mail_opt_outs WHERE "user" = owner;
    INSERT INTO jobmeter_data.mail_opt_outs SELECT owner WHERE NOT wanted;
    RETURN owner;
END $$;

CREATE OR REPLACE VIEW jobmeter.job_report_revisions WITH (security_barrier) AS
SELECT * FROM report_revisions WHERE (SELECT jobmeter.sees_all()) OR "user" = current_user::text;

CREATE OR REPLACE VIEW jobmeter.job_reports WITH (security_barrier) AS
SELECT * FROM report_revisions
WHERE superseded_at IS NULL AND ((SELECT jobmeter.sees_all()) OR "user" = current_user::text);

-- A barrier hides a query's own order from the planner, so these two have theirs inside.
CREATE OR REPLACE VIEW jobmeter.job_reports_by_time WITH (security_barrier) AS
SELECT * FROM report_revisions
WHERE superseded_at IS NULL AND ((SELECT jobmeter.sees_all()) OR "user" = current_user::text)
ORDER BY coalesce(submitted_at, started_at, '-infinity') DESC, started_at DESC, length(job_id) DESC, job_id DESC;

CREATE OR REPLACE VIEW jobmeter.job_reports_by_waste WITH (security_barrier) AS
SELECT * FROM report_revisions
WHERE superseded_at IS NULL AND ((SELECT jobmeter.sees_all()) OR "user" = current_user::text)
ORDER BY coalesce(idle_gpu_hours, 0) DESC, coalesce(core_seconds - cpu_seconds, 0) DESC;

CREATE OR REPLACE VIEW jobmeter.live_jobs WITH (security_barrier) AS
SELECT * FROM live_runs live
WHERE ((SELECT jobmeter.sees_all()) OR "user" = current_user::text)
  AND NOT EXISTS (SELECT FROM report_revisions report WHERE report.run_id = live.run_id);

CREATE OR REPLACE VIEW jobmeter.jobs AS
SELECT * FROM jobmeter.job_reports UNION ALL SELECT * FROM jobmeter.live_jobs;

CREATE OR REPLACE VIEW jobmeter.job_gpus AS
SELECT job.run_id, job.cluster, job.job_id, job."user", job.started_at, job.ended_at,
       gpu.host, gpu.uuid, gpu.mig_uuid, gpu.model, gpu.identified_by, gpu.seconds, gpu.gpu_hours, gpu.idle_gpu_hours,
       gpu.energy_joules, gpu.energy_method, gpu.energy_estimated, gpu.memory_peak_bytes, gpu.memory_total_bytes,
       (gpu.utilization ->> 'avg')::float8 AS utilization,
       (gpu.utilization ->> 'max')::float8 AS utilization_max,
       (gpu.utilization ->> 'min')::float8 AS utilization_min,
       (gpu.memory_utilization ->> 'avg')::float8 AS memory_utilization,
       (gpu.sm_active ->> 'avg')::float8 AS sm_active,
       gpu.sm_occupancy, gpu.tensor_active, gpu.dram_active, gpu.pcie_bytes, gpu.nvlink_bytes,
       gpu.health, gpu.evidence
FROM jobmeter.jobs job,
     jsonb_to_recordset(job.gpus) AS gpu (
         host text, uuid text, mig_uuid text, model text, identified_by text, seconds float8, gpu_hours float8,
         idle_gpu_hours float8, energy_joules float8, energy_method text, energy_estimated boolean,
         memory_peak_bytes bigint, memory_total_bytes bigint, utilization jsonb, memory_utilization jsonb,
         sm_active jsonb,
         sm_occupancy float8, tensor_active float8, dram_active float8, pcie_bytes bigint, nvlink_bytes bigint, health jsonb, evidence jsonb);

CREATE OR REPLACE VIEW jobmeter.job_hosts AS
SELECT job.run_id, job.cluster, job.job_id, job."user", host.*
FROM jobmeter.jobs job,
     jsonb_to_recordset(job.host_usage) AS host (
         host text, collector_host text, cores integer, window_start timestamptz, start_method text, window_end timestamptz,
         end_method text, coverage float8, cpu_seconds float8, system_cpu_seconds float8, cpu_wait_seconds float8,
         memory_peak_bytes bigint, memory_average_bytes bigint, memory_with_cache_peak_bytes bigint,
         cache_peak_bytes bigint, swap_peak_bytes bigint, oom_kills bigint, processes integer, threads integer);

CREATE OR REPLACE VIEW jobmeter.job_findings AS
SELECT job.run_id, job.cluster, job.job_id, job."user", job.ended_at, finding.*
FROM jobmeter.jobs job,
     jsonb_to_recordset(job.findings) AS finding (
         code text, severity text, title text, evidence text, figures jsonb, advice text, directives text[]);

CREATE OR REPLACE VIEW jobmeter.job_timelines AS
SELECT job.run_id, job.cluster, job.job_id, job."user", timeline.metric, timeline.host, timeline.gpu_uuid,
       timeline.start + (point.number - 1) * timeline.step_seconds * interval '1 second' AS at, point.value
FROM jobmeter.job_reports job,
     jsonb_to_recordset(job.timelines) AS timeline (
         metric text, host text, gpu_uuid text, start timestamptz, step_seconds bigint, "values" float8[]),
     unnest(timeline."values") WITH ORDINALITY AS point (value, number);

CREATE OR REPLACE VIEW jobmeter.job_events WITH (security_barrier) AS
SELECT * FROM job_events WHERE (SELECT jobmeter.sees_all()) OR "user" = current_user::text;

CREATE OR REPLACE VIEW jobmeter.gpu_ledger WITH (security_barrier) AS
SELECT line.period_start, line.cluster, line.host, line.gpu_uuid, line.model, line.account,
       nullif(line.run_id, '') AS run_id, run.job_id, run."user", run."group", run.project, run.queue,
       line.energy_millijoules, line.gpu_seconds, line.unmetered_gpu_seconds, line.idle_gpu_seconds, line.estimated
FROM ledger_lines line LEFT JOIN runs run ON run.run_id = line.run_id
WHERE (SELECT jobmeter.sees_all()) OR run."user" = current_user::text;

CREATE OR REPLACE VIEW jobmeter.gpu_ledger_revisions WITH (security_barrier) AS
SELECT line.*, run."user", run."group", run.project, run.queue, run.started_at
FROM (SELECT *, NULL::timestamptz AS superseded_at FROM ledger_lines WHERE account = 'RUN'
      UNION ALL
      SELECT * FROM superseded_lines) line
LEFT JOIN runs run ON run.run_id = line.run_id
WHERE (SELECT jobmeter.sees_all()) OR run."user" = current_user::text;

CREATE OR REPLACE VIEW jobmeter.gpu_charges WITH (security_barrier) AS
SELECT * FROM gpu_charges WHERE (SELECT jobmeter.sees_all()) OR "user" = current_user::text;

CREATE OR REPLACE VIEW jobmeter.gpu_totals WITH (security_barrier) AS
SELECT * FROM ledger_totals WHERE (SELECT jobmeter.sees_all());

-- The mean over as much of the quarter of an hour as the ledger has reached.
CREATE OR REPLACE VIEW jobmeter.gpu_power AS
SELECT period_start, cluster, nullif(model, '') AS model,
       sum(runs_millijoules) * sum(gpus) / sum(gpu_seconds) / 1000 AS runs_watts,
       sum(unallocated_millijoules) * sum(gpus) / sum(gpu_seconds) / 1000 AS unallocated_watts,
       sum(outside_jobs_millijoules) * sum(gpus) / sum(gpu_seconds) / 1000 AS outside_jobs_watts,
       sum(not_attributable_millijoules) * sum(gpus) / sum(gpu_seconds) / 1000 AS not_attributable_watts
FROM jobmeter.gpu_totals
GROUP BY period_start, cluster, model
HAVING sum(gpu_seconds) > 0 AND sum(devices_millijoules) > 0;

-- A run that crosses the date of a new rate has a row for each, with the run's own times.
CREATE OR REPLACE VIEW jobmeter.gpu_usage AS
SELECT run_id, cluster, "user", "group", project, queue, host, charge.model, from_at, to_at,
       share * seconds / 3600 AS gpu_hours, share * idle_seconds / 3600 AS idle_gpu_hours, share * joules / 3.6e6 AS kwh,
       share * coalesce(seconds / 3600 * rate.gpu_hour + joules / 3.6e6 * rate.kwh,
                        seconds / 3600 * rate.gpu_hour, joules / 3.6e6 * rate.kwh) AS cost,
       share * joules / 3.6e6 * rate.co2_kilograms AS co2_kilograms
FROM jobmeter.gpu_charges charge
LEFT JOIN rates rate ON rate.model = coalesce(charge.model, '') AND rate.since <= to_at AND rate.until > from_at,
LATERAL (SELECT CASE WHEN since > from_at OR until <= to_at THEN jobmeter.share(from_at, to_at, since, until) ELSE 1 END) part (share)
WHERE superseded_at IS NULL;

CREATE OR REPLACE VIEW jobmeter.mail WITH (security_barrier) AS
SELECT message_id, "user", recipients, subject, written_at, sent_at, tries, error, content IS NOT NULL AS waiting
FROM mail_outbox WHERE (SELECT jobmeter.sees_all()) OR "user" = current_user::text;

CREATE OR REPLACE VIEW jobmeter.gpu_periods WITH (security_barrier) AS
SELECT * FROM ledger_periods WHERE (SELECT jobmeter.sees_all());

CREATE OR REPLACE VIEW jobmeter.gpu_samples WITH (security_barrier) AS
SELECT s.packed_at, s.packed_at + v.offset_ms * interval '1 millisecond' AS at, s.cluster, s.host,
       s.gpu_uuids[v.position] AS gpu_uuid, v.energy_millijoules,
       v.power AS power_watts,
       coalesce(v.power_max, v.power) AS power_watts_max, coalesce(v.power_min, v.power) AS power_watts_min,
       v.busy AS utilization,
       coalesce(v.busy_max, v.busy) AS utilization_max, coalesce(v.busy_min, v.busy) AS utilization_min,
       v.bus AS memory_utilization,
       coalesce(v.bus_max, v.bus) AS memory_utilization_max, coalesce(v.bus_min, v.bus) AS memory_utilization_min,
       v.sm AS sm_active, coalesce(v.sm_max, v.sm) AS sm_active_max, coalesce(v.sm_min, v.sm) AS sm_active_min,
       v.memory_used_bytes, v.sm_occupancy, v.tensor_active, v.dram_active,
       v.pcie_sent_bytes_per_second, v.pcie_received_bytes_per_second,
       v.nvlink_sent_bytes_per_second, v.nvlink_received_bytes_per_second,
       coalesce(v.lost, false) AS lost, v.temperature_celsius, v.power_limit_watts, v.throttle_reasons, v.slowed_percent,
       v.ecc_corrected, v.ecc_uncorrected, string_to_array(v.xids, ',')::integer[] AS xids
FROM node_samples s,
     unnest(s.gpu_offset_ms, s.gpu_position, s.energy_millijoules,
            s.power_watts, s.power_watts_max, s.power_watts_min, s.utilization, s.utilization_max, s.utilization_min,
            s.memory_utilization, s.memory_utilization_max, s.memory_utilization_min,
            s.sm_active, s.sm_active_max, s.sm_active_min, s.memory_used_bytes,
            s.sm_occupancy, s.tensor_active, s.dram_active, s.pcie_sent, s.pcie_received, s.nvlink_sent,
            s.nvlink_received, s.lost, s.temperature_celsius, s.power_limit_watts, s.throttle_reasons, s.slowed_percent,
            s.ecc_corrected, s.ecc_uncorrected, s.xids)
         AS v (offset_ms, position, energy_millijoules, power, power_max, power_min, busy, busy_max, busy_min,
               bus, bus_max, bus_min, sm, sm_max, sm_min, memory_used_bytes, sm_occupancy, tensor_active, dram_active,
               pcie_sent_bytes_per_second, pcie_received_bytes_per_second, nvlink_sent_bytes_per_second,
               nvlink_received_bytes_per_second, lost, temperature_celsius, power_limit_watts, throttle_reasons, slowed_percent,
               ecc_corrected, ecc_uncorrected, xids)
WHERE (SELECT jobmeter.sees_all());

CREATE OR REPLACE VIEW jobmeter.mig_samples WITH (security_barrier) AS
SELECT s.packed_at, s.packed_at + v.offset_ms * interval '1 millisecond' AS at, s.cluster, s.host,
       s.gpu_uuids[v.position] AS gpu_uuid, v.gpu_instance_id, v.sm AS sm_active,
       coalesce(v.sm_max, v.sm) AS sm_active_max, coalesce(v.sm_min, v.sm) AS sm_active_min, v.memory_used_bytes
FROM node_samples s,
     unnest(s.mig_offset_ms, s.mig_position, s.mig_gpu_instance_id, s.mig_sm_active, s.mig_sm_active_max,
            s.mig_sm_active_min, s.mig_memory_used_bytes)
         AS v (offset_ms, position, gpu_instance_id, sm, sm_max, sm_min, memory_used_bytes)
WHERE (SELECT jobmeter.sees_all());

-- In the next two, a sample belongs to the last run of its job that had started, give or take a second.
CREATE OR REPLACE VIEW jobmeter.job_samples WITH (security_barrier) AS
SELECT s.packed_at, s.packed_at + v.offset_ms * interval '1 millisecond' AS at, s.cluster, s.host, v.node_job_id,
       run.run_id, run.job_id, run."user", coalesce(v.started, false) AS started, coalesce(v.ended, false) AS ended,
       v.cpu_microseconds, v.system_cpu_microseconds, v.cpu_wait_microseconds, v.memory_average_bytes,
       v.memory_peak_bytes, v.memory_with_cache_peak_bytes, v.cache_bytes, v.swap_bytes, v.oom_kills, v.processes, v.threads
FROM node_samples s
CROSS JOIN unnest(s.job_offset_ms, s.node_job_id, s.started, s.ended, s.cpu_microseconds, s.system_cpu_microseconds,
                  s.cpu_wait_microseconds, s.memory_average_bytes, s.memory_peak_bytes,
                  s.memory_with_cache_peak_bytes, s.cache_bytes, s.swap_bytes, s.oom_kills, s.processes, s.threads)
    AS v (offset_ms, node_job_id, started, ended, cpu_microseconds, system_cpu_microseconds, cpu_wait_microseconds,
          memory_average_bytes, memory_peak_bytes, memory_with_cache_peak_bytes, cache_bytes, swap_bytes, oom_kills, processes,
          threads)
LEFT JOIN LATERAL (
    SELECT * FROM runs
    WHERE runs.cluster = s.cluster AND runs.node_job_id = v.node_job_id
      AND runs.started_at <= s.packed_at + (v.offset_ms + 1000) * interval '1 millisecond'
    ORDER BY runs.started_at DESC LIMIT 1) run ON true
WHERE (SELECT jobmeter.sees_all()) OR run."user" = current_user::text;

CREATE OR REPLACE VIEW jobmeter.job_gpu_samples WITH (security_barrier) AS
SELECT s.packed_at, s.packed_at + v.offset_ms * interval '1 millisecond' AS at, s.cluster, s.host, v.node_job_id,
       run.run_id, run.job_id, run."user", s.gpu_uuids[v.position] AS gpu_uuid, v.gpu_instance_id, v.memory_bytes,
       v.utilization
FROM node_samples s
CROSS JOIN unnest(s.use_offset_ms, s.use_position, s.use_node_job_id, s.use_gpu_instance_id, s.use_memory_bytes,
                  s.use_utilization)
    AS v (offset_ms, position, node_job_id, gpu_instance_id, memory_bytes, utilization)
LEFT JOIN LATERAL (
    SELECT * FROM runs
    WHERE runs.cluster = s.cluster AND runs.node_job_id = v.node_job_id
      AND runs.started_at <= s.packed_at + (v.offset_ms + 1000) * interval '1 millisecond'
    ORDER BY runs.started_at DESC LIMIT 1) run ON true
WHERE (SELECT jobmeter.sees_all()) OR run."user" = current_user::text;

-- Inventory and the state of the pipeline say nothing of anybody's jobs.
CREATE OR REPLACE VIEW jobmeter.collectors AS
SELECT cluster, host, heard_at, read_at, rack, driver_state, driver_version, interval_ms, clock_correction_ms,
       dropped_samples, jsonb_array_length(gpus) AS gpu_count, gpus,
       heard_at < now() - interval '2 minutes' - 3 * interval_ms * interval '1 millisecond' AS silent
FROM collectors;

CREATE OR REPLACE VIEW jobmeter.gpus AS
SELECT collector.cluster, collector.host, collector.rack, collector.driver_version, collector.heard_at,
       gpu.uuid, gpu.index, gpu.minor, gpu.model, gpu.memory_total_bytes, gpu.compute_mode, gpu.compute_capability,
       gpu.pci_address, gpu.mig_slices, gpu.mig_instances,
       CASE WHEN heard.silent THEN 'silent'
            WHEN heard.driver_state IN ('PAUSED', 'ABSENT', 'HUNG') THEN lower(heard.driver_state)
            WHEN health.lost THEN 'lost'
            WHEN health.ecc_uncorrected > 0 THEN 'errors'
            WHEN health.slowed_percent > 0 THEN 'slowed'
            ELSE 'ok' END AS condition,
       (reading #>> '{utilization,avg}')::float8 AS utilization,
       (reading #>> '{power_watts,avg}')::float8 AS power_watts,
       (reading ->> 'memory_used_bytes')::bigint AS memory_used_bytes,
       health.power_limit_watts, health.temperature_celsius, health.throttle_reasons, health.ecc_corrected,
       health.ecc_uncorrected
FROM collectors collector
JOIN jobmeter.collectors heard USING (cluster, host)
CROSS JOIN ROWS FROM (jsonb_to_recordset(collector.gpus) AS (
    uuid text, index integer, minor integer, model text, memory_total_bytes bigint, compute_mode text,
    compute_capability text, pci_address text, mig_slices integer, mig_instances jsonb)) WITH ORDINALITY AS gpu
LEFT JOIN jsonb_array_elements(collector.readings) reading
    ON (reading -> 'gpu')::integer = gpu.ordinality - 1 AND NOT heard.silent
LEFT JOIN jsonb_to_record(reading -> 'health') AS health (
    lost boolean, temperature_celsius float8, power_limit_watts float8, throttle_reasons bigint,
    slowed_percent float8, ecc_corrected bigint, ecc_uncorrected bigint) ON true;

CREATE OR REPLACE VIEW jobmeter.gpu_incidents AS
SELECT at, cluster, host, gpu_uuid, kind, code FROM gpu_incidents;

CREATE OR REPLACE VIEW jobmeter.gpu_availability AS
SELECT period_start, cluster, nullif(model, '') AS model, sum(gpus)::bigint AS gpus,
       sum(gpus) * sum(held_seconds) / sum(gpu_seconds) AS held,
       sum(gpus) * sum(free_seconds) / sum(gpu_seconds) AS free,
       CASE WHEN sum(measured_seconds) > 0 OR sum(held_seconds) = 0
            THEN sum(gpus) * sum(idle_seconds) / sum(gpu_seconds) END AS held_idle,
       CASE WHEN sum(measured_seconds) > 0 OR sum(held_seconds) = 0
            THEN sum(gpus) * (sum(measured_seconds) - sum(idle_seconds)) / sum(gpu_seconds) END AS held_busy
FROM ledger_totals
GROUP BY period_start, cluster, model
HAVING sum(gpu_seconds) > 0;

CREATE OR REPLACE VIEW jobmeter.clusters AS
SELECT cluster FROM known_models UNION SELECT cluster FROM collectors UNION SELECT cluster FROM bridges;

CREATE OR REPLACE VIEW jobmeter.consumers AS
SELECT consumer, topic, records_behind, measured_at, moved_at FROM consumers;

CREATE OR REPLACE VIEW jobmeter.bridges AS SELECT * FROM bridges;

CREATE OR REPLACE VIEW jobmeter.dead_letters WITH (security_barrier) AS
SELECT * FROM dead_letters WHERE (SELECT jobmeter.sees_all());

GRANT USAGE ON SCHEMA jobmeter TO PUBLIC;
GRANT SELECT ON ALL TABLES IN SCHEMA jobmeter TO PUBLIC;
