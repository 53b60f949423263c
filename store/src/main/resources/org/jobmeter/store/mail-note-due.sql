-- Notes what has come about since the last look. A run waits until it is complete, or an hour. An array waits until
-- none of its elements is live. Slurm gives a requeued element a new submit time, and LSF uses its ids again.
WITH state AS (
    SELECT greatest(since, now() - interval '3 days') AS since, looked_at - interval '1 minute' AS looked_at
    FROM jobmeter_data.mail_state
), news AS (
    SELECT CASE WHEN array_id IS NULL THEN 'RUN' ELSE 'ARRAY' END AS kind,
           CASE WHEN array_id IS NULL THEN run_id
                WHEN scheduler = 'LSF' THEN cluster || '/' || array_id || '/' || split_part(run_id, '/', 3)
                ELSE cluster || '/' || array_id END AS key,
           cluster, coalesce(array_id, run_id) AS job, "user", min(submitted_at) AS submitted_at,
           max(stored_at + CASE WHEN complete THEN interval '0' ELSE interval '1 hour' END) AS due_at
    FROM jobmeter_data.report_revisions
    WHERE stored_at > (SELECT looked_at FROM state) AND ended_at > (SELECT since FROM state)
      AND superseded_at IS NULL AND NOT imported AND NOT replayed AND "user" IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5
    UNION ALL
    SELECT 'IDLE', run_id, cluster, run_id, "user", submitted_at, now()
    FROM jobmeter_data.live_runs
    WHERE ? AND state = 'RUNNING' AND "user" IS NOT NULL
      AND (findings @> '[{"code": "GPU_UNUSED"}]' OR findings @> '[{"code": "GPU_PARTLY_UNUSED"}]')
), looked AS (
    UPDATE jobmeter_data.mail_state SET looked_at = now()
), forgotten AS (
    DELETE FROM jobmeter_data.mail_due WHERE done AND due_at < now() - interval '30 days'
), cleared AS (
    DELETE FROM jobmeter_data.mail_outbox WHERE content IS NULL AND written_at < now() - interval '30 days'
)
INSERT INTO jobmeter_data.mail_due AS known
SELECT DISTINCT ON (kind, key) *, false FROM news
ON CONFLICT (kind, key) DO UPDATE
SET due_at = CASE known.kind WHEN 'ARRAY' THEN greatest(known.due_at, excluded.due_at) ELSE least(known.due_at, excluded.due_at) END,
    submitted_at = least(known.submitted_at, excluded.submitted_at)
WHERE NOT known.done AND known.kind <> 'IDLE'
