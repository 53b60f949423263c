INSERT INTO jobmeter_data.report_revisions
SELECT * FROM jsonb_populate_recordset(NULL::jobmeter_data.report_revisions, ?::jsonb)
ON CONFLICT DO NOTHING
