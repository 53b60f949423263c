-- A measured report stands above an imported one, whichever came first.
UPDATE jobmeter_data.report_revisions report
SET superseded_at = ranked.successor_issued_at
FROM (SELECT run_id, imported, revision,
             lead(issued_at) OVER (PARTITION BY run_id ORDER BY imported DESC, revision) AS successor_issued_at
      FROM jobmeter_data.report_revisions
      WHERE run_id = ANY (ARRAY(SELECT jsonb_array_elements_text(?::jsonb)))) ranked
WHERE (report.run_id, report.imported, report.revision) = (ranked.run_id, ranked.imported, ranked.revision)
  AND ranked.successor_issued_at IS NOT NULL
  AND report.superseded_at IS DISTINCT FROM ranked.successor_issued_at
