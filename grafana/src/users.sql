-- name: chosen
to_at >= $__timeFrom() AND from_at < $__timeTo() AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
  AND (${user:sqlstring} = '' OR "user" = ${user:sqlstring}) AND (${project:sqlstring} = '' OR project = ${project:sqlstring})

-- name: total
SELECT sum(share * gpu_hours) AS "GPU-hours", sum(share * idle_gpu_hours) AS "Idle GPU-hours", sum(share * kwh) AS "Energy",
       sum(share * cost) AS "Cost", sum(share * co2_kilograms) AS "CO2"
FROM jobmeter.gpu_usage, jobmeter.share(from_at, to_at, $__timeFrom(), $__timeTo())
WHERE @chosen

-- name: by
SELECT @column, sum(share * gpu_hours) AS "GPU-hours", sum(share * idle_gpu_hours) AS "Idle GPU-hours",
       sum(share * idle_gpu_hours) / nullif(sum(share * gpu_hours), 0) AS "Idle", sum(share * kwh) AS "Energy",
       sum(share * cost) AS "Cost", sum(share * co2_kilograms) AS "CO2"
FROM jobmeter.gpu_usage, jobmeter.share(from_at, to_at, $__timeFrom(), $__timeTo())
WHERE @chosen
GROUP BY 1
ORDER BY 2 DESC
LIMIT 200

-- name: hours
SELECT $__timeGroupAlias(to_at, $__interval), sum(gpu_hours - idle_gpu_hours) AS "Busy", sum(idle_gpu_hours) AS "Idle",
       coalesce(sum(gpu_hours) FILTER (WHERE idle_gpu_hours IS NULL), 0) AS "Use unknown"
FROM jobmeter.gpu_usage
WHERE @chosen
GROUP BY 1
ORDER BY 1

-- name: energy
WITH days AS (
    SELECT $__timeGroupAlias(to_at, $__interval), coalesce(project, 'none') AS metric, sum(kwh) AS value
    FROM jobmeter.gpu_usage
    WHERE @chosen
    GROUP BY 1, 2
)
SELECT * FROM days
WHERE metric IN (SELECT metric FROM days GROUP BY 1 ORDER BY sum(value) DESC NULLS LAST LIMIT 10)
ORDER BY 1

-- name: worst
SELECT job_id AS "Job", "user" AS "User", project AS "Project", job_name AS "Name", gpu_hours AS "GPU-hours",
       idle_gpu_hours AS "Idle GPU-hours", findings -> 0 ->> 'evidence' AS "Finding", run_id AS run,
       jobmeter.epoch_ms(coalesce(submitted_at, started_at)) AS "from", jobmeter.epoch_ms(ended_at + interval '1 minute') AS "to"
FROM jobmeter.job_reports
WHERE run_id = ANY (ARRAY(
    SELECT run_id FROM jobmeter.gpu_usage
    WHERE idle_gpu_hours > 0 AND @chosen
    GROUP BY 1 ORDER BY sum(idle_gpu_hours) DESC LIMIT 50))
ORDER BY idle_gpu_hours DESC
