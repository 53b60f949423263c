SELECT to_jsonb(report) || '{"timelines": []}'
FROM jobmeter.job_report_revisions report
WHERE run_id = ?
ORDER BY imported DESC, revision
