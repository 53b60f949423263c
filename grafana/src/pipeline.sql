-- name: now
SELECT count(*) AS "Collectors", count(*) FILTER (WHERE silent) AS "Silent",
       count(*) FILTER (WHERE driver_state = 'PAUSED') AS "Paused",
       (SELECT date_part('epoch', now() - min(through)) FROM jobmeter.bridges
        WHERE cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])) AS "Bridge lag",
       (SELECT count(*) FROM jobmeter.dead_letters WHERE $__timeFilter(received_at)) AS "Dead letters in this range",
       (SELECT count(*) FROM jobmeter.mail WHERE waiting) AS "Mail waiting"
FROM jobmeter.collectors
WHERE cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])

-- name: bridges
SELECT cluster AS "Cluster", date_part('epoch', now() - through) AS "Lag"
FROM jobmeter.bridges
WHERE cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
ORDER BY 2 DESC

-- name: consumers
SELECT consumer AS "Consumer", topic AS "Topic", records_behind AS "Records behind",
       date_part('epoch', now() - measured_at) AS "Measured ago"
FROM jobmeter.consumers
ORDER BY 3 DESC, 1, 2

-- name: coverage
SELECT $__timeGroupAlias(ended_at, $__interval),
       sum(coverage * run_seconds * cardinality(hosts)) / nullif(sum(run_seconds * cardinality(hosts)), 0) AS "Host-time sampled",
       avg(complete::integer) AS "Reports complete"
FROM jobmeter.job_reports
WHERE $__timeFilter(ended_at) AND NOT imported AND coverage IS NOT NULL AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
GROUP BY 1
ORDER BY 1

-- name: collectors
SELECT cluster AS "Cluster", host AS "Host", date_part('epoch', now() - heard_at) AS "Heard ago",
       lower(driver_state) AS "Driver", clock_correction_ms AS "Clock correction", dropped_samples AS "Dropped"
FROM jobmeter.collectors
WHERE (silent OR (driver_state <> 'READY' AND gpu_count > 0) OR abs(clock_correction_ms) > 1000 OR dropped_samples > 0)
  AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
ORDER BY 3 DESC
LIMIT 500

-- name: dead-letters
SELECT received_at AS "When", topic AS "Topic", partition AS "Partition", "offset" AS "Offset", key AS "Key", reason AS "Reason"
FROM jobmeter.dead_letters
WHERE $__timeFilter(received_at)
ORDER BY 1 DESC
LIMIT 200
