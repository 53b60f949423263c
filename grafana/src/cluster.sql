-- name: clusters
SELECT cluster FROM jobmeter.clusters ORDER BY 1

-- name: now
WITH held AS (
    SELECT DISTINCT gpu ->> 'uuid' AS uuid FROM jobmeter.live_jobs, jsonb_array_elements(gpus) gpu
)
SELECT count(*) AS "GPUs", count(held.uuid) AS "Held",
       count(held.uuid) FILTER (WHERE utilization >= 1) AS "Held and busy",
       count(held.uuid) FILTER (WHERE utilization < 1) AS "Held and idle", sum(power_watts) AS "Power"
FROM jobmeter.gpus LEFT JOIN held USING (uuid)
WHERE cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])

-- name: gpus
SELECT $__timeGroupAlias(period_start, $__interval), avg(busy) AS "Held and busy", avg(idle) AS "Held and idle",
       avg(greatest(0, held - coalesce(busy + idle, 0))) AS "Held, use unknown", avg(free) AS "Free"
FROM (SELECT period_start, sum(held) AS held, sum(held_busy) AS busy, sum(held_idle) AS idle, sum(free) AS free
      FROM jobmeter.gpu_availability
      WHERE $__timeFilter(period_start) AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
      GROUP BY 1) quarters
GROUP BY 1
ORDER BY 1

-- name: power
SELECT $__timeGroupAlias(period_start, $__interval), avg(runs) AS "Runs", avg(unallocated) AS "Unallocated",
       avg(outside) AS "Outside any job", avg(unattributable) AS "Not attributable"
FROM (SELECT period_start, sum(runs_watts) AS runs, sum(unallocated_watts) AS unallocated,
             sum(outside_jobs_watts) AS outside, sum(not_attributable_watts) AS unattributable
      FROM jobmeter.gpu_power
      WHERE $__timeFilter(period_start) AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
      GROUP BY 1) quarters
GROUP BY 1
ORDER BY 1

-- name: ledger
SELECT sum(runs_millijoules) / 3.6e9 AS "Runs", sum(unallocated_millijoules) / 3.6e9 AS "Unallocated",
       sum(outside_jobs_millijoules) / 3.6e9 AS "Outside any job",
       sum(not_attributable_millijoules) / 3.6e9 AS "Not attributable", sum(devices_millijoules) / 3.6e9 AS "Boards' total",
       sum(devices_millijoules - runs_millijoules - unallocated_millijoules - outside_jobs_millijoules
           - not_attributable_millijoules) / 1e3 AS "Difference"
FROM jobmeter.gpu_totals
WHERE $__timeFilter(period_start) AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])

-- name: worst
SELECT job_id AS "Job", "user" AS "User", project AS "Project", job_name AS "Name", run_seconds AS "Run time",
       gpu_count AS "GPUs", gpu_utilization AS "GPU use", idle_gpu_hours AS "Idle GPU-hours", cpu_efficiency AS "CPU",
       findings -> 0 ->> 'evidence' AS "Finding",
       run_id AS run, jobmeter.epoch_ms(started_at) AS "from", 'now' AS "to"
FROM jobmeter.live_jobs
WHERE idle_gpu_hours > 0 AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
ORDER BY idle_gpu_hours DESC
LIMIT 50
