INSERT INTO jobmeter_data.offsets SELECT * FROM jsonb_populate_recordset(NULL::jobmeter_data.offsets, ?::jsonb)
ON CONFLICT (topic_id, partition) DO UPDATE SET next_offset = excluded.next_offset
