-- A run that lies inside the period counts with its report's figures, which are the sums of its lines in the ledger.
-- One that crosses an edge, or had no report yet, counts with those lines, and with what its report holds beyond
-- them in proportion to the time.
WITH wanted AS NOT MATERIALIZED (
    SELECT ?::text AS grouping, ?::timestamptz AS since, ?::timestamptz AS until, ?::text AS cluster,
           coalesce(?::timestamptz, 'infinity') AS as_of, ?::timestamptz AS counted_since
), touched AS NOT MATERIALIZED (
    SELECT charge.*, stored_at <= as_of AND (superseded_at IS NULL OR superseded_at > as_of) AS stands
    FROM wanted, jobmeter.gpu_charges charge
    WHERE to_at >= since AND from_at < until AND (wanted.cluster IS NULL OR charge.cluster = wanted.cluster)
), reported AS (
    SELECT CASE grouping WHEN 'USER' THEN "user" WHEN 'GROUP' THEN "group" WHEN 'PROJECT' THEN project
                         WHEN 'QUEUE' THEN queue WHEN 'MODEL' THEN model WHEN 'HOST' THEN host
                         ELSE touched.cluster END AS name,
           model,
           CASE WHEN NOT stands OR from_at < since OR to_at > until THEN run_id END AS open_run,
           count(*) FILTER (WHERE CASE grouping WHEN 'MODEL' THEN first_of_model WHEN 'HOST' THEN first_of_host
                                                ELSE first_of_run END) AS runs,
           sum(seconds) AS seconds, sum(idle_seconds) AS idle_seconds, sum(joules) AS joules,
           sum(unmetered_seconds) AS unmetered_seconds
    FROM wanted, touched
    WHERE stands OR stored_at > as_of
    GROUP BY 1, 2, 3
), candidates AS (
    SELECT open_run AS run_id FROM reported WHERE open_run IS NOT NULL
    UNION
    SELECT run_id FROM wanted, jobmeter.live_jobs live
    WHERE started_at < until + interval '5 seconds' AND gpus <> '[]' AND live.cluster = coalesce(wanted.cluster, live.cluster)
), standing AS (
    SELECT * FROM touched WHERE stands AND run_id = ANY (ARRAY(SELECT run_id FROM candidates))
), open AS (
    SELECT run_id, max(to_at) AS to_at
    FROM wanted, candidates LEFT JOIN standing USING (run_id)
    GROUP BY run_id, since, until
    HAVING count(to_at) = 0 OR min(from_at) < since OR max(to_at) > until
), lines AS (
    SELECT line.*, open.to_at
    FROM wanted, jobmeter.gpu_ledger_revisions line JOIN open USING (run_id)
    WHERE line.run_id = ANY (ARRAY(SELECT run_id FROM open))
      AND line.stored_at <= as_of AND (line.superseded_at IS NULL OR line.superseded_at > as_of)
      AND jobmeter.settled_at(period_start) <= as_of
), parts AS (
    SELECT run_id, lines.cluster, "user", "group", project, queue, model, host, started_at, share,
           gpu_seconds AS seconds, idle_gpu_seconds AS idle_seconds, energy_millijoules / 1000::float8 AS joules,
           unmetered_gpu_seconds AS unmetered_seconds
    FROM wanted, lines,
         LATERAL (SELECT period_start + interval '15 minutes') AS quarter (ends),
         LATERAL (SELECT least(greatest(period_start, started_at), ends - interval '1 ms')) AS held (since),
         LATERAL (SELECT jobmeter.share(held.since, least(ends, coalesce(to_at, stored_at)), wanted.since, until)) AS part (share)
    UNION ALL
    SELECT run_id, standing.cluster, "user", "group", project, queue, model, host, from_at,
           jobmeter.share(from_at, standing.to_at, since, until),
           CASE WHEN booked THEN rest ELSE seconds END, CASE WHEN NOT booked THEN idle_seconds END,
           CASE WHEN NOT booked THEN joules END, CASE WHEN booked THEN rest ELSE unmetered_seconds END
    FROM wanted, standing JOIN open USING (run_id)
    LEFT JOIN (SELECT run_id, sum(seconds) AS all_seconds, sum(unmetered_seconds) AS all_unmetered
               FROM standing WHERE booked GROUP BY 1) report USING (run_id)
    LEFT JOIN (SELECT run_id, sum(gpu_seconds) AS in_ledger FROM lines GROUP BY 1) ledger USING (run_id),
    -- Time that no host has booked is among that whose energy is unknown.
    LATERAL (SELECT (all_seconds - coalesce(in_ledger, 0)) * unmetered_seconds / nullif(all_unmetered, 0)) AS unbooked (rest)
    WHERE NOT booked OR rest > 1e-4
), named AS (
    SELECT *, CASE grouping WHEN 'USER' THEN "user" WHEN 'GROUP' THEN "group" WHEN 'PROJECT' THEN project
                            WHEN 'QUEUE' THEN queue WHEN 'MODEL' THEN model WHEN 'HOST' THEN host
                            ELSE parts.cluster END AS name
    FROM (SELECT grouping, counted_since FROM wanted) wanted, parts
    WHERE share > 0
), everything AS (
    SELECT name, model, runs, seconds, idle_seconds, joules, unmetered_seconds FROM reported WHERE open_run IS NULL
    UNION ALL
    -- A run that has been revised since, and lay inside the period then, is among those above.
    SELECT name, model,
           (row_number() OVER (PARTITION BY run_id, name) = 1 AND min(started_at) OVER (PARTITION BY run_id) >= counted_since)::integer,
           share * seconds, share * idle_seconds, share * joules, share * unmetered_seconds
    FROM named
)
SELECT name, model, sum(runs), sum(seconds), sum(idle_seconds), sum(joules), sum(unmetered_seconds)
FROM everything
GROUP BY name, model
