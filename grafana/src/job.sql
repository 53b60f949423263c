-- name: runs
SELECT job_id || ' on ' || cluster || coalesce(', ' || to_char(started_at AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI "UTC"'), '') AS __text,
       run_id AS __value
FROM ((SELECT * FROM jobmeter.job_reports_by_time WHERE ${job:sqlstring} = '' LIMIT 20)
      UNION ALL
      SELECT * FROM jobmeter.jobs WHERE job_id = ${job:sqlstring} OR array_id = ${job:sqlstring}) runs
ORDER BY started_at DESC NULLS LAST
LIMIT 1000

-- name: decisions
SELECT at AS "time", lower(replace(kind, '_', ' ')) || coalesce(': ' || reason, '') AS text, kind AS tags
FROM jobmeter.job_events
WHERE run_id IN (${run:sqlstring}, regexp_replace(${run:sqlstring}, '[^/]*$', '-')) AND $__timeFilter(at)
ORDER BY 1

-- name: run
SELECT job_id AS "Job", job_name AS "Name", "user" AS "User", project AS "Project", queue AS "Queue", state AS "State",
       started_at AS "Started", wait_seconds AS "Waited", run_seconds AS "Ran", cores AS "Cores", gpu_count AS "GPUs",
       run_id AS run, jobmeter.epoch_ms(coalesce(submitted_at, started_at)) AS "from",
       coalesce(jobmeter.epoch_ms(ended_at + interval '1 minute'), 'now') AS "to"
FROM jobmeter.jobs
WHERE run_id = ${run:sqlstring}

-- name: report
SELECT gpu_utilization AS "GPU use", gpu_hours AS "GPU-hours", idle_gpu_hours AS "Idle GPU-hours",
       gpu_energy_joules / 3.6e6 AS "GPU energy", cpu_efficiency AS "CPU efficiency", memory_peak_bytes AS "Memory peak",
       memory_requested_bytes AS "Memory requested", coverage AS "Coverage"
FROM jobmeter.jobs
WHERE run_id = ${run:sqlstring}

-- name: findings
SELECT code AS "Finding", severity AS "Severity", evidence AS "Evidence", advice AS "Advice",
       array_to_string(directives, '   ') AS "Next time"
FROM jobmeter.job_findings
WHERE run_id = ${run:sqlstring}

-- name: timeline
WITH points AS (
    SELECT at, concat_ws(' ', host, left(gpu_uuid, 12)) AS part, value, bool_or(host IS NOT NULL) OVER () AS has_parts
    FROM jobmeter.job_timelines
    WHERE run_id = ${run:sqlstring} AND metric = '@metric'
)
SELECT extract(epoch FROM at) AS "time", coalesce(nullif(part, ''), 'job') AS metric, value
FROM points
WHERE $__timeFilter(at) AND has_parts = (part <> '')
UNION ALL
@live
ORDER BY 1

-- name: live-gpus
SELECT $__timeGroup(at, $__interval) AS "time", host || ' ' || left(gpu_uuid, 12), avg(@value)::float8
FROM jobmeter.gpu_samples
WHERE $__timeFilter(packed_at)
  AND packed_at >= (SELECT started_at FROM jobmeter.live_jobs WHERE run_id = ${run:sqlstring})
  AND host = ANY (ARRAY(SELECT collector_host FROM jobmeter.job_hosts WHERE run_id = ${run:sqlstring} LIMIT 8))
  AND gpu_uuid = ANY (ARRAY(SELECT uuid FROM jobmeter.job_gpus WHERE run_id = ${run:sqlstring}))
GROUP BY 1, 2

-- name: live-hosts
SELECT $__timeGroup(at, $__interval) AS "time", host, avg(@value)::float8
FROM (SELECT at, host, memory_peak_bytes,
             (cpu_microseconds - lag(cpu_microseconds) OVER readings) / 1e6
                 / nullif(extract(epoch FROM at - lag(at) OVER readings), 0) AS cores
      FROM jobmeter.job_samples
      WHERE $__timeFilter(packed_at) AND run_id = ${run:sqlstring}
        AND packed_at >= (SELECT started_at FROM jobmeter.live_jobs WHERE run_id = ${run:sqlstring})
        AND host = ANY (ARRAY(SELECT collector_host FROM jobmeter.job_hosts WHERE run_id = ${run:sqlstring} LIMIT 8))
      WINDOW readings AS (PARTITION BY host ORDER BY at)) samples
WHERE cores >= 0
GROUP BY 1, 2

-- name: hosts
SELECT collector_host AS "Host", cores AS "Cores", cpu_seconds AS "CPU time", cpu_wait_seconds AS "CPU wait",
       memory_peak_bytes AS "Memory peak", coverage AS "Coverage"
FROM jobmeter.job_hosts
WHERE run_id = ${run:sqlstring}

-- name: gpus
SELECT host AS "Host", coalesce(mig_uuid, uuid) AS "GPU", model AS "Model", utilization AS "Use", sm_active AS "SMs",
       memory_peak_bytes AS "Memory peak", energy_joules / 3.6e6 AS "Energy",
       lower(energy_method) || CASE WHEN energy_estimated THEN ', split' ELSE '' END AS "Method",
       (health ->> 'temperature_max_celsius')::float8 AS "Hottest", nullif(health ->> 'xids', '[]') AS "XIDs"
FROM jobmeter.job_gpus
WHERE run_id = ${run:sqlstring}
