-- A measured report stands above an imported one, whichever came first.
WITH outranked AS (
    SELECT revision.*
    FROM (SELECT DISTINCT jsonb_array_elements_text(?::jsonb)) AS written (run_id),
         LATERAL (SELECT ctid, run_id, imported, revision, superseded_at FROM jobmeter_data.report_revisions
                  WHERE run_id = written.run_id ORDER BY imported, revision DESC OFFSET 1) revision
    WHERE superseded_at IS NULL
), reports AS (
    UPDATE jobmeter_data.report_revisions SET superseded_at = now() WHERE ctid = ANY (ARRAY(SELECT ctid FROM outranked))
)
UPDATE jobmeter_data.gpu_charges charge SET superseded_at = now()
WHERE run_id = ANY (ARRAY(SELECT run_id FROM outranked))
  AND (run_id, imported, revision) IN (SELECT run_id, imported, revision FROM outranked)
