-- The ledger's lines in the period, and what reports hold beyond the ledger, in proportion to their time in it:
-- GPUs on hosts that sent no samples, and stored replays.
WITH wanted AS NOT MATERIALIZED (
    SELECT ?::text AS grouping, ?::timestamptz AS since, ?::timestamptz AS until, ?::text AS cluster
), reported AS (
    SELECT job.run_id, job.cluster, job."user", job."group", job.project, job.queue, gpu.uuid, gpu.model,
           CASE WHEN gpu.host ~ '^[0-9.]+$' THEN gpu.host ELSE lower(substring(gpu.host FROM '^[^.@]*')) END AS host,
           coalesce(extract(epoch FROM least(job.ended_at, until) - greatest(job.started_at, since))
                    / nullif(extract(epoch FROM job.ended_at - job.started_at), 0), 1)::float8 AS fraction,
           sum(gpu.gpu_hours) * 3600 AS seconds, sum(gpu.idle_gpu_hours) * 3600 AS idle_seconds,
           sum(gpu.energy_joules) AS joules
    FROM wanted, jobmeter.job_reports job,
         jsonb_to_recordset(job.gpus) AS gpu (
             host text, uuid text, model text, gpu_hours float8, idle_gpu_hours float8, energy_joules float8)
    WHERE job.ended_at >= since AND job.started_at < until AND job.cluster = coalesce(wanted.cluster, job.cluster)
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
), booked AS (
    SELECT run_id, gpu_uuid AS uuid, min(host) AS host, sum(gpu_seconds) AS seconds
    FROM jobmeter.gpu_ledger
    WHERE account = 'RUN' AND run_id = ANY (ARRAY(SELECT run_id FROM reported))
    GROUP BY 1, 2
), charges AS (
    SELECT line.run_id, line.cluster, "user", "group", project, queue, model, host, true AS in_ledger,
           gpu_seconds AS seconds, idle_gpu_seconds AS idle_seconds, energy_millijoules / 1000.0 AS joules,
           unmetered_gpu_seconds AS unmetered_seconds
    FROM wanted, jobmeter.gpu_ledger line
    WHERE account = 'RUN' AND period_start >= since AND period_start < until
      AND line.cluster = coalesce(wanted.cluster, line.cluster)
    UNION ALL
    SELECT run_id, cluster, "user", "group", project, queue, model, coalesce(booked.host, reported.host), false,
           rest.seconds, rest.measured * idle_seconds, (rest.measured * joules)::numeric,
           CASE WHEN rest.measured * joules IS NULL THEN rest.seconds ELSE 0 END
    FROM reported LEFT JOIN booked USING (run_id, uuid),
         LATERAL (SELECT fraction * (reported.seconds - coalesce(booked.seconds, 0)) AS seconds,
                         CASE WHEN booked.seconds IS NULL THEN fraction END AS measured) rest
    WHERE rest.seconds > 1e-4
)
SELECT jsonb_build_object(
           'name', name,
           'runs', count(DISTINCT run_id),
           'gpu_hours', sum(seconds) / 3600,
           'idle_gpu_hours', sum(idle_seconds) / 3600,
           'energy_joules', sum(joules),
           'unmetered_gpu_hours', sum(unmetered_seconds) / 3600,
           'unbooked_gpu_hours', coalesce(sum(seconds) FILTER (WHERE NOT in_ledger), 0) / 3600,
           'unbooked_energy_joules', coalesce(sum(joules) FILTER (WHERE NOT in_ledger), 0))
FROM wanted, charges,
     LATERAL (SELECT CASE wanted.grouping
                  WHEN 'USER' THEN "user" WHEN 'GROUP' THEN "group" WHEN 'PROJECT' THEN project WHEN 'QUEUE' THEN queue
                  WHEN 'MODEL' THEN model WHEN 'HOST' THEN host WHEN 'CLUSTER' THEN charges.cluster END AS name) named
GROUP BY name
ORDER BY sum(seconds) DESC, name
