-- A measured report stands above an imported one, whichever came first.
UPDATE jobmeter_data.report_revisions report
SET superseded_at = ranked.successor_issued_at
FROM (SELECT DISTINCT jsonb_array_elements_text(?::jsonb)) AS written (run_id),
     LATERAL (SELECT ctid, superseded_at, lead(issued_at) OVER (ORDER BY imported DESC, revision) AS successor_issued_at
              FROM jobmeter_data.report_revisions
              WHERE run_id = written.run_id) ranked
WHERE report.ctid = ranked.ctid AND ranked.superseded_at IS DISTINCT FROM ranked.successor_issued_at
