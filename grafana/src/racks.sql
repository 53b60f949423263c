-- name: racks
SELECT DISTINCT coalesce(rack, 'none') FROM jobmeter.collectors
WHERE gpu_count > 0 AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
ORDER BY 1

-- name: hosts
SELECT host FROM jobmeter.collectors
WHERE gpu_count > 0 AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
ORDER BY length(host), host

-- name: rack
SELECT host AS "Host", max(temperature_celsius) AS "Temperature", sum(ecc_corrected) AS "ECC corrected",
       sum(ecc_uncorrected) AS "ECC uncorrected", count(*) FILTER (WHERE condition <> 'ok') AS "GPUs not well"
FROM jobmeter.gpus
WHERE coalesce(rack, 'none') = ANY (ARRAY[${rack:sqlstring}]::text[]) AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
GROUP BY 1
ORDER BY length(host), host

-- name: gpus
WITH held AS (
    SELECT gpu ->> 'uuid' AS uuid, job_id, "user", run_id, started_at FROM jobmeter.live_jobs, jsonb_array_elements(gpus) gpu
)
SELECT coalesce(rack, 'none') AS "Rack", host AS "Host", index AS "GPU", model AS "Model", lower(compute_mode) AS "Mode",
       condition AS "Condition", temperature_celsius AS "Temperature", power_watts AS "Power", utilization AS "Use",
       ecc_corrected AS "ECC corrected", ecc_uncorrected AS "ECC uncorrected", job_id AS "Job", "user" AS "User",
       run_id AS run, jobmeter.epoch_ms(started_at) AS "from", 'now' AS "to"
FROM jobmeter.gpus LEFT JOIN held USING (uuid)
WHERE coalesce(rack, 'none') = ANY (ARRAY[${rack:sqlstring}]::text[]) AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
ORDER BY condition = 'ok', length(host), host, index
LIMIT 5000

-- name: host
SELECT $__timeGroupAlias(at, $__interval), left(gpu_uuid, 12) AS metric, avg(@column) AS value
FROM jobmeter.gpu_samples
WHERE $__timeFilter(packed_at) AND host = ${host:sqlstring} AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
GROUP BY 1, 2
ORDER BY 1

-- name: incidents
SELECT at AS "When", host AS "Host", gpu_uuid AS "GPU", kind AS "Kind", code AS "Code or count"
FROM jobmeter.gpu_incidents
WHERE at > now() - interval '30 days' AND cluster = ANY (ARRAY[${cluster:sqlstring}]::text[])
ORDER BY at DESC
LIMIT 500
