-- No row for a role that sees only its own jobs, or for a period in which no energy is known.
WITH wanted AS NOT MATERIALIZED (
    SELECT ?::timestamptz AS since, ?::timestamptz AS until, ?::text AS cluster
), devices AS (
    SELECT sum(energy_millijoules) AS devices_millijoules
    FROM wanted, jobmeter.gpu_periods period
    WHERE period_start >= since AND period_start < until AND period.cluster = coalesce(wanted.cluster, period.cluster)
), accounts AS (
    SELECT coalesce(sum(energy_millijoules) FILTER (WHERE account = 'RUN'), 0) AS runs_millijoules,
           coalesce(sum(energy_millijoules) FILTER (WHERE account = 'UNALLOCATED'), 0) AS unallocated_millijoules,
           coalesce(sum(energy_millijoules) FILTER (WHERE account = 'OUTSIDE_JOBS'), 0) AS outside_jobs_millijoules,
           coalesce(sum(energy_millijoules) FILTER (WHERE account = 'NOT_ATTRIBUTABLE'), 0)
               AS not_attributable_millijoules
    FROM wanted, jobmeter.gpu_ledger line
    WHERE period_start >= since AND period_start < until AND line.cluster = coalesce(wanted.cluster, line.cluster)
)
SELECT to_jsonb(accounts) || to_jsonb(devices) FROM accounts, devices WHERE devices_millijoules IS NOT NULL
