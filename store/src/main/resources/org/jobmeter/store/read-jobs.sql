SELECT CASE WHEN wanted.timelines THEN to_jsonb(job) ELSE to_jsonb(job) || '{"timelines": []}' END
FROM (SELECT ?::boolean, ?::text, ?::text, ?::text) AS wanted (timelines, cluster, owner, id),
     LATERAL (SELECT *
              FROM jobmeter.jobs job
              WHERE (wanted.cluster IS NULL OR job.cluster = wanted.cluster)
                AND (wanted.owner IS NULL OR job."user" = wanted.owner)
                AND (wanted.id IS NULL OR job.job_id = wanted.id OR job.array_id = wanted.id OR job.run_id = wanted.id)
              ORDER BY coalesce(job.submitted_at, job.started_at) DESC, job.started_at DESC, job.job_id DESC
              LIMIT ?::integer) job
