WITH periods AS (
    SELECT *
    FROM jsonb_to_recordset(?::jsonb) AS period (
        period_start timestamptz, cluster text, host text, gpu_uuid text, model text, through timestamptz,
        energy_millijoules bigint, lines jsonb)
), newer AS (
    INSERT INTO jobmeter_data.ledger_periods AS known
    SELECT period_start, cluster, host, gpu_uuid, model, through, energy_millijoules FROM periods
    ON CONFLICT (period_start, cluster, host, gpu_uuid) DO UPDATE
        SET through = excluded.through, energy_millijoules = excluded.energy_millijoules
        WHERE excluded.through > known.through
    RETURNING period_start, cluster, host, gpu_uuid
)
INSERT INTO jobmeter_data.ledger_lines
SELECT period_start, cluster, host, gpu_uuid, line.account, coalesce(line.run_id, ''), periods.model,
       line.energy_millijoules, line.gpu_seconds, line.unmetered_gpu_seconds, line.idle_gpu_seconds, line.estimated
FROM periods JOIN newer USING (period_start, cluster, host, gpu_uuid),
     jsonb_to_recordset(periods.lines) AS line (
         account text, run_id text, energy_millijoules bigint, gpu_seconds float8, unmetered_gpu_seconds float8,
         idle_gpu_seconds float8, estimated boolean)
ON CONFLICT (period_start, cluster, host, gpu_uuid, account, run_id) DO UPDATE
    SET energy_millijoules = excluded.energy_millijoules, gpu_seconds = excluded.gpu_seconds,
        unmetered_gpu_seconds = excluded.unmetered_gpu_seconds, idle_gpu_seconds = excluded.idle_gpu_seconds,
        estimated = excluded.estimated
