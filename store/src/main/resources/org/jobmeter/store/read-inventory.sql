SELECT to_jsonb(collector)
FROM jobmeter.collectors collector
WHERE cluster = coalesce(?::text, cluster)
ORDER BY cluster, host
