-- A run counts on the day of its end.
SELECT (to_at AT TIME ZONE 'UTC' + zone_offset)::date, sum(seconds) / 3600, sum(idle_seconds) / 3600
FROM (SELECT ?::timestamptz, ?::timestamptz, ?::text, coalesce(?::timestamptz, 'infinity'), ? * interval '1 second')
         AS wanted (since, until, cluster, as_of, zone_offset),
     jobmeter.gpu_charges charge
WHERE to_at >= since AND to_at < until AND (wanted.cluster IS NULL OR charge.cluster = wanted.cluster)
  AND stored_at <= as_of AND (superseded_at IS NULL OR superseded_at > as_of)
GROUP BY 1
ORDER BY 1
