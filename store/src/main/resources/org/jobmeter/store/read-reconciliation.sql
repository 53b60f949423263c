-- Of the quarters of an hour that the period touches. No row for a role that sees only its own jobs, or if no energy is known.
SELECT to_jsonb(sums)
FROM (SELECT sum(runs_millijoules) AS runs_millijoules, sum(unallocated_millijoules) AS unallocated_millijoules,
             sum(outside_jobs_millijoules) AS outside_jobs_millijoules,
             sum(not_attributable_millijoules) AS not_attributable_millijoules,
             sum(devices_millijoules) AS devices_millijoules
      FROM (SELECT ?::timestamptz, ?::timestamptz, ?::text, coalesce(?::timestamptz, 'infinity'))
               AS wanted (since, until, cluster, as_of),
           jobmeter.gpu_totals totals
      WHERE period_start > since - interval '15 minutes' AND period_start < until AND known_at <= as_of
        AND totals.cluster = coalesce(wanted.cluster, totals.cluster)) sums
WHERE devices_millijoules > 0
