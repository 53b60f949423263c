-- name: waits
SELECT $__timeGroupAlias(started_at, $__interval), coalesce(queue, 'none') AS metric, avg(wait_seconds) AS value
FROM jobmeter.jobs
WHERE $__timeFilter(started_at) AND (ended_at IS NULL OR ended_at >= $__timeFrom())
  AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
GROUP BY 1, 2
ORDER BY 1

-- name: demand
WITH waits AS (
    SELECT submitted_at, coalesce(started_at, ended_at, now()) AS until, coalesce((request ->> 'gpus')::integer, gpu_count) AS gpus
    FROM jobmeter.jobs
    WHERE (ended_at IS NULL OR ended_at >= $__timeFrom()) AND submitted_at < $__timeTo()
      AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
), wanted AS (
    SELECT period_start, sum(gpus * date_part('epoch', least(until, period_start + interval '15 minutes')
                                                        - greatest(submitted_at, period_start))) / 900 AS gpus
    FROM waits, generate_series(date_bin('15 minutes', greatest(submitted_at, $__timeFrom()), '2000-01-01Z'),
                                least(until, $__timeTo()), '15 minutes') AS period_start
    WHERE gpus > 0 AND until > $__timeFrom()
    GROUP BY 1
), supply AS (
    SELECT period_start, sum(free) AS free, sum(held_idle) AS idle
    FROM jobmeter.gpu_availability
    WHERE $__timeFilter(period_start) AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
    GROUP BY 1
)
SELECT $__timeGroupAlias(period_start, $__interval), avg(coalesce(wanted.gpus, 0)) AS "Waited for", avg(free) AS "Free",
       avg(idle) AS "Held and idle"
FROM supply FULL JOIN wanted USING (period_start)
GROUP BY 1
ORDER BY 1

-- name: reasons
SELECT coalesce(queue, 'none') || ': ' || coalesce(reason, 'no reason recorded') AS "Queue and reason",
       sum(date_part('epoch', coalesce(until, least(now(), $__timeTo())) - at)) / 3600 AS "Waited"
FROM (SELECT at, kind, reason, job ->> 'queue' AS queue, run_id,
             lead(at) OVER (PARTITION BY cluster, job_id ORDER BY at, run_id NOT LIKE '%/-', kind DESC) AS until
      FROM jobmeter.job_events
      WHERE $__timeFilter(at) AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])) events
WHERE run_id LIKE '%/-' AND kind <> 'FINISHED'
  AND (until IS NOT NULL OR $__timeTo() < now() - interval '1 minute' OR run_id IN (SELECT run_id FROM jobmeter.live_jobs))
GROUP BY 1
ORDER BY 2 DESC
LIMIT 15

-- name: queues
SELECT queue AS "Queue", count(*) AS "Started", percentile_cont(0.5) WITHIN GROUP (ORDER BY wait_seconds) AS "Median wait",
       percentile_cont(0.95) WITHIN GROUP (ORDER BY wait_seconds) AS "95th percentile", max(wait_seconds) AS "Longest"
FROM jobmeter.jobs
WHERE $__timeFilter(started_at) AND (ended_at IS NULL OR ended_at >= $__timeFrom())
  AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
GROUP BY 1
ORDER BY 2 DESC

-- name: pending
SELECT job_id AS "Job", "user" AS "User", queue AS "Queue", reason AS "Reason",
       date_part('epoch', now() - submitted_at) AS "Waited", (request ->> 'gpus')::integer AS "GPUs",
       run_id AS run, jobmeter.epoch_ms(submitted_at) AS "from", 'now' AS "to"
FROM jobmeter.live_jobs
WHERE state = 'PENDING' AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
ORDER BY submitted_at
LIMIT 200
