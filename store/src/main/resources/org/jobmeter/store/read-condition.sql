SELECT jsonb_build_object(
    'server', 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1) || coalesce(
        (SELECT ' with TimescaleDB ' || extversion || ', licence ' || current_setting('timescaledb.license', true)
         FROM pg_extension WHERE extname = 'timescaledb'), ''),
    'hosts_reporting', ARRAY(
        SELECT host FROM jobmeter.collectors WHERE cluster = coalesce(wanted, cluster) AND NOT silent),
    'hosts_with_jobs', ARRAY(
        SELECT DISTINCT unnest(hosts) FROM jobmeter.live_jobs WHERE cluster = coalesce(wanted, cluster)),
    'hosts_with_mismatches', ARRAY(
        SELECT DISTINCT caveat ->> 'host'
        FROM jobmeter.job_reports, jsonb_array_elements(caveats) caveat
        WHERE ended_at > now() - interval '1 day' AND cluster = coalesce(wanted, cluster)
          AND caveat ->> 'code' = 'GPU_MISMATCH'),
    'bridge_lag_seconds', (
        SELECT coalesce(jsonb_object_agg(cluster, extract(epoch FROM now() - through)), '{}')
        FROM jobmeter.bridges WHERE cluster = coalesce(wanted, cluster)))
FROM (SELECT ?::text) AS given (wanted)
