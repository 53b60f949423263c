INSERT INTO jobmeter_data.consumers AS known
SELECT *, now(), now()
FROM jsonb_to_recordset(?::jsonb) AS measured (consumer text, topic text, records_behind bigint, position bigint)
ON CONFLICT (consumer, topic) DO UPDATE
SET records_behind = excluded.records_behind, position = excluded.position, measured_at = now(),
    moved_at = CASE WHEN excluded.records_behind = 0 OR excluded.position <> known.position THEN now() ELSE known.moved_at END
