WITH events AS (
    SELECT keyed.run_id, event.*
    FROM jsonb_to_recordset(?::jsonb) AS keyed (run_id text, event jsonb),
         jsonb_to_record(keyed.event) AS event (
             kind text, at timestamptz, job jsonb, placement jsonb, released_hosts jsonb, reason text, outcome jsonb)
), owners AS (
    INSERT INTO jobmeter_data.runs
    SELECT run_id, job ->> 'cluster', job ->> 'job_id', job ->> 'node_job_id', job ->> 'user', job ->> 'group',
           job ->> 'project', job ->> 'queue', (job ->> 'started_at')::timestamptz
    FROM events
    WHERE job ->> 'started_at' IS NOT NULL
    ON CONFLICT DO NOTHING
)
INSERT INTO jobmeter_data.job_events AS known
SELECT at, run_id, kind, job ->> 'cluster', job ->> 'job_id', job ->> 'user', reason, job, placement, released_hosts,
       outcome
FROM events
ON CONFLICT (run_id, kind, at) DO UPDATE SET outcome = excluded.outcome
    WHERE known.outcome IS DISTINCT FROM excluded.outcome
