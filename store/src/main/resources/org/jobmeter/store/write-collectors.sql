INSERT INTO jobmeter_data.collectors
SELECT heard.cluster, heard.host, heard.heard_at, heard.read_at, sample.*, heard.readings
FROM jsonb_to_recordset(?::jsonb) AS heard (
         cluster text, host text, heard_at timestamptz, read_at timestamptz, sample jsonb, readings jsonb),
     jsonb_to_record(heard.sample) AS sample (
         rack text, driver_state text, driver_version text, interval_ms integer, clock_correction_ms bigint,
         dropped_samples bigint, gpus jsonb)
ON CONFLICT (cluster, host) DO UPDATE
    SET heard_at = excluded.heard_at, read_at = excluded.read_at, rack = excluded.rack,
        driver_state = excluded.driver_state, driver_version = excluded.driver_version,
        interval_ms = excluded.interval_ms, clock_correction_ms = excluded.clock_correction_ms,
        dropped_samples = excluded.dropped_samples, gpus = excluded.gpus, readings = excluded.readings
