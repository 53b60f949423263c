SELECT to_jsonb(gpu) || jsonb_build_object('xids', ARRAY(
    SELECT DISTINCT code FROM jobmeter.gpu_incidents incident
    WHERE incident.gpu_uuid = gpu.uuid AND kind = 'XID' AND at > now() - interval '1 day'))
FROM jobmeter.gpus gpu
WHERE cluster = coalesce(?::text, cluster)
ORDER BY cluster, host, index
