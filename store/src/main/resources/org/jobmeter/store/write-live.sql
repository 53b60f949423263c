INSERT INTO jobmeter_data.live_runs SELECT * FROM jsonb_populate_recordset(NULL::jobmeter_data.live_runs, ?::jsonb)
