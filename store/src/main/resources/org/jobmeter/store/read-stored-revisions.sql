SELECT run_id, imported, revision FROM jobmeter_data.report_revisions WHERE run_id = ANY (?)
