INSERT INTO jobmeter_data.gpu_incidents
SELECT * FROM jsonb_populate_recordset(NULL::jobmeter_data.gpu_incidents, ?::jsonb)
ON CONFLICT DO NOTHING
