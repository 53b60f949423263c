WITH wanted AS NOT MATERIALIZED (
    SELECT ?::text AS cluster, ?::text AS model, ?::timestamptz AS since, ?::timestamptz AS until
), periods AS (
    SELECT extract(epoch FROM least(until, period_start + interval '15 minutes') - greatest(since, period_start)) AS weight,
           sum(gpus) AS gpus, sum(free) AS free, sum(held_idle) AS held_idle
    FROM wanted, jobmeter.gpu_availability known
    WHERE known.cluster = wanted.cluster AND period_start > since - interval '15 minutes' AND period_start < until
      AND (wanted.model IS NULL
           OR strpos(lower(regexp_replace(known.model, '[^[:alnum:]]', '', 'g')),
                     lower(regexp_replace(wanted.model, '[^[:alnum:]]', '', 'g'))) > 0)
    GROUP BY period_start, since, until
)
SELECT jsonb_build_object(
           'gpus', sum(gpus * weight) / sum(weight),
           'free', sum(free * weight) / sum(weight),
           'held_idle', sum(held_idle * weight) / sum(weight))
FROM periods
HAVING sum(weight) > 0
