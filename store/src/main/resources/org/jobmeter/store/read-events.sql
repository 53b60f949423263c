-- Those of one submission. Slurm gives a requeued job a new submit time, and LSF does not.
SELECT to_jsonb(event) || '{"imported": false}'
FROM jobmeter.job_events event
WHERE job_id = ? AND run_id = ANY (?)
ORDER BY at, job ->> 'attempt',
         array_position(ARRAY['SUBMITTED', 'REQUEUED', 'PENDING_REASON', 'STARTED', 'RESIZED', 'SUSPENDED', 'RESUMED'], kind)
