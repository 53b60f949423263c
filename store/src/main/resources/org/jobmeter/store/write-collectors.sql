INSERT INTO jobmeter_data.collectors AS known
SELECT * FROM jsonb_populate_recordset(NULL::jobmeter_data.collectors, ?::jsonb)
ON CONFLICT (cluster, host) DO UPDATE
SET heard_at = excluded.heard_at, read_at = excluded.read_at, rack = excluded.rack, driver_state = excluded.driver_state,
    driver_version = excluded.driver_version, interval_ms = excluded.interval_ms,
    clock_correction_ms = excluded.clock_correction_ms, dropped_samples = excluded.dropped_samples,
    gpus = coalesce(excluded.gpus, known.gpus), readings = excluded.readings
