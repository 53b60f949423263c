INSERT INTO jobmeter_data.known_models
SELECT * FROM jsonb_populate_recordset(NULL::jobmeter_data.known_models, ?::jsonb)
ON CONFLICT DO NOTHING
