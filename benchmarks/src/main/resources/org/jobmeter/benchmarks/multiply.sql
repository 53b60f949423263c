-- Copies the hour that the pipeline has stored into the past: its samples and ledger over a week, and its runs over a
-- year until there are a million. The copies of reports have no timelines, which no list or sum reads.
SET search_path = jobmeter_data, public;
SET synchronous_commit = off;

CREATE TEMPORARY TABLE copies AS
SELECT copy, copy * (interval '365 days' / count) AS back
FROM (SELECT ceil(1e6 / count(*))::integer FROM report_revisions) AS needed (count), generate_series(count, 1, -1) copy;

INSERT INTO report_revisions
SELECT moved.*
FROM copies, (SELECT light FROM report_revisions report, jsonb_populate_record(report, '{"timelines": []}') light OFFSET 0) hour,
     jsonb_populate_record(light, jsonb_build_object(
         'run_id', (light).run_id || copy, 'job_id', copy || '-' || (light).job_id, 'submitted_at', (light).submitted_at - back,
         'started_at', (light).started_at - back, 'ended_at', (light).ended_at - back, 'stored_at', (light).stored_at - back)) moved;

INSERT INTO gpu_charges
SELECT moved.*
FROM copies, (SELECT charge FROM gpu_charges charge OFFSET 0) hour, jsonb_populate_record(charge, jsonb_build_object(
    'run_id', (charge).run_id || copy, 'from_at', (charge).from_at - back, 'to_at', (charge).to_at - back,
    'stored_at', (charge).stored_at - back)) moved;

INSERT INTO job_events
SELECT at - back, run_id || copy, kind, cluster, copy || '-' || job_id, "user", reason, job, placement, released_hosts, outcome
FROM copies, job_events WHERE back < interval '30 days';

-- A row for each quarter of an hour, as a pipeline that keeps up leaves them.
INSERT INTO ledger_totals
SELECT period_start - back * interval '1 hour', cluster, model, period_start - back * interval '1 hour', sum(gpus),
       sum(devices_millijoules), sum(runs_millijoules), sum(unallocated_millijoules), sum(outside_jobs_millijoules),
       sum(not_attributable_millijoules), sum(gpu_seconds), sum(held_seconds), sum(free_seconds), sum(measured_seconds),
       sum(idle_seconds)
FROM generate_series(2, 365 * 24) back, ledger_totals
GROUP BY back, period_start, cluster, model
ON CONFLICT DO NOTHING;

INSERT INTO ledger_lines
SELECT moved.* FROM generate_series(1, 167) back, ledger_lines line, jsonb_populate_record(line, jsonb_build_object(
    'period_start', line.period_start - back * interval '1 hour', 'run_id', line.run_id || back)) moved
ON CONFLICT DO NOTHING;

CREATE TEMPORARY TABLE hour AS SELECT * FROM node_samples ORDER BY packed_at;
DO $$
BEGIN
    FOR back IN REVERSE 167..1 LOOP
        EXECUTE format('INSERT INTO node_samples SELECT packed_at - %s * interval ''1 hour'', %s FROM hour', back, (
            SELECT string_agg(attname, ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = 'hour'::regclass AND attnum > 1));
    END LOOP;
END $$;
