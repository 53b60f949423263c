-- name: idle-gpus
SELECT cluster, job_id, coalesce("user", '') AS "user", count(*) AS findings
FROM jobmeter.live_jobs, jsonb_array_elements(findings) finding
WHERE state = 'RUNNING' AND finding ->> 'code' IN ('GPU_UNUSED', 'GPU_PARTLY_UNUSED')
GROUP BY 1, 2, 3

-- name: gpu-errors
SELECT cluster, host, gpu_uuid, kind || CASE kind WHEN 'XID' THEN ' ' || code ELSE '' END AS error, count(*) AS events
FROM jobmeter.gpu_incidents
WHERE at > now() - interval '1 hour'
GROUP BY 1, 2, 3, 4

-- name: overheating
SELECT cluster, host, uuid, coalesce(temperature_celsius, 1) AS celsius
FROM jobmeter.gpus
WHERE temperature_celsius >= 87 OR condition = 'slowed'

-- name: silent-node
-- A node that has been gone for a week has been taken out. While the store is behind, every node seems silent.
SELECT cluster, host, date_part('epoch', now() - heard_at) AS seconds
FROM jobmeter.collectors
WHERE silent AND heard_at > now() - interval '7 days' AND EXISTS (
    SELECT FROM jobmeter.consumers WHERE consumer = 'store' AND topic = 'node-samples' AND moved_at > now() - interval '2 minutes')

-- name: stalled-pipeline
SELECT part, date_part('epoch', now() - min(since)) AS seconds
FROM (SELECT 'bridge ' || cluster, through FROM jobmeter.bridges WHERE through > now() - interval '7 days'
      UNION ALL
      SELECT consumer, moved_at FROM jobmeter.consumers) parts (part, since)
GROUP BY 1
HAVING min(since) < now() - interval '5 minutes'
