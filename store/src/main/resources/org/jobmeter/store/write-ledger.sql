WITH periods AS (
    SELECT *, now() > jobmeter.settled_at(period_start) AS late
    FROM jsonb_to_recordset(?::jsonb) AS period (
        period_start timestamptz, cluster text, host text, gpu_uuid text, model text, through timestamptz,
        energy_millijoules bigint, lines jsonb)
), newer AS (
    SELECT periods.*, known.through IS NULL AS is_first, known.energy_millijoules AS energy_before
    FROM periods
    LEFT JOIN LATERAL (
        SELECT * FROM jobmeter_data.ledger_periods known
        WHERE (known.period_start, known.cluster, known.host, known.gpu_uuid)
            = (periods.period_start, periods.cluster, periods.host, periods.gpu_uuid) LIMIT 1) known ON true
    WHERE known.through IS NULL OR periods.through > known.through
), old AS (
    SELECT line.*, newer.late
    FROM newer, LATERAL (
        SELECT * FROM jobmeter_data.ledger_lines line
        WHERE (line.period_start, line.cluster, line.host, line.gpu_uuid)
            = (newer.period_start, newer.cluster, newer.host, newer.gpu_uuid) OFFSET 0) line
    WHERE NOT is_first
), new AS (
    SELECT period_start, cluster, host, gpu_uuid, line.account, coalesce(line.run_id, '') AS run_id, model,
           line.energy_millijoules, line.gpu_seconds, line.unmetered_gpu_seconds, line.idle_gpu_seconds, line.estimated
    FROM newer, jsonb_to_recordset(newer.lines) AS line (
        account text, run_id text, energy_millijoules bigint, gpu_seconds float8, unmetered_gpu_seconds float8,
        idle_gpu_seconds float8, estimated boolean)
), kept AS (
    INSERT INTO jobmeter_data.superseded_lines
    SELECT period_start, cluster, host, gpu_uuid, account, run_id, model, energy_millijoules, gpu_seconds,
           unmetered_gpu_seconds, idle_gpu_seconds, estimated, stored_at, now()
    FROM old WHERE late AND account = 'RUN'
), changes AS (
    SELECT period_start, cluster, model, 'DEVICE' AS account, is_first::integer AS gpus,
           coalesce(energy_millijoules, 0) - coalesce(energy_before, 0) AS millijoules, 0 AS seconds, NULL::float8 AS idle
    FROM newer
    UNION ALL
    SELECT period_start, cluster, model, account, 0, energy_millijoules, gpu_seconds, idle_gpu_seconds FROM new
    UNION ALL
    SELECT period_start, cluster, model, account, 0, -energy_millijoules, -gpu_seconds, -idle_gpu_seconds FROM old
), totals AS (
    INSERT INTO jobmeter_data.ledger_totals AS known
    SELECT period_start, cluster, coalesce(model, ''), greatest(now(), jobmeter.settled_at(period_start)), sum(gpus),
           coalesce(sum(millijoules) FILTER (WHERE account = 'DEVICE'), 0),
           coalesce(sum(millijoules) FILTER (WHERE account = 'RUN'), 0),
           coalesce(sum(millijoules) FILTER (WHERE account = 'UNALLOCATED'), 0),
           coalesce(sum(millijoules) FILTER (WHERE account = 'OUTSIDE_JOBS'), 0),
           coalesce(sum(millijoules) FILTER (WHERE account = 'NOT_ATTRIBUTABLE'), 0),
           coalesce(sum(seconds) FILTER (WHERE account <> 'NOT_ATTRIBUTABLE'), 0),
           coalesce(sum(seconds) FILTER (WHERE account = 'RUN'), 0),
           coalesce(sum(seconds) FILTER (WHERE account = 'UNALLOCATED'), 0),
           coalesce(sum(seconds) FILTER (WHERE account = 'RUN' AND idle IS NOT NULL), 0),
           coalesce(sum(idle) FILTER (WHERE account = 'RUN'), 0)
    FROM changes
    GROUP BY 1, 2, 3
    ON CONFLICT (period_start, cluster, model, known_at) DO UPDATE
    SET gpus = known.gpus + excluded.gpus,
        devices_millijoules = known.devices_millijoules + excluded.devices_millijoules,
        runs_millijoules = known.runs_millijoules + excluded.runs_millijoules,
        unallocated_millijoules = known.unallocated_millijoules + excluded.unallocated_millijoules,
        outside_jobs_millijoules = known.outside_jobs_millijoules + excluded.outside_jobs_millijoules,
        not_attributable_millijoules = known.not_attributable_millijoules + excluded.not_attributable_millijoules,
        gpu_seconds = known.gpu_seconds + excluded.gpu_seconds,
        held_seconds = known.held_seconds + excluded.held_seconds,
        free_seconds = known.free_seconds + excluded.free_seconds,
        measured_seconds = known.measured_seconds + excluded.measured_seconds,
        idle_seconds = known.idle_seconds + excluded.idle_seconds
), boards AS (
    INSERT INTO jobmeter_data.ledger_periods
    SELECT period_start, cluster, host, gpu_uuid, model, through, energy_millijoules FROM newer
    ON CONFLICT (period_start, cluster, host, gpu_uuid) DO UPDATE
    SET through = excluded.through, energy_millijoules = excluded.energy_millijoules
)
INSERT INTO jobmeter_data.ledger_lines
SELECT *, now() FROM new
ON CONFLICT (period_start, cluster, host, gpu_uuid, account, run_id) DO UPDATE
SET energy_millijoules = excluded.energy_millijoules, gpu_seconds = excluded.gpu_seconds,
    unmetered_gpu_seconds = excluded.unmetered_gpu_seconds, idle_gpu_seconds = excluded.idle_gpu_seconds,
    estimated = excluded.estimated, stored_at = excluded.stored_at
