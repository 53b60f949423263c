-- Each view gives its rows in its own order, so a limit stops the reading early.
WITH wanted AS NOT MATERIALIZED (
    SELECT ?::boolean AS timelines, ?::text AS cluster, ?::text AS owner, ?::text AS id, ?::text AS project,
           ?::text AS queue, ?::text[] AS states, ?::timestamptz AS since, ?::timestamptz AS until, ?::text[] AS codes,
           ?::boolean AS by_waste, ?::integer AS most
), sources AS NOT MATERIALIZED (
    SELECT false AS live, * FROM jobmeter.job_reports_by_time WHERE NOT (SELECT by_waste FROM wanted)
    UNION ALL
    SELECT false, * FROM jobmeter.job_reports_by_waste WHERE (SELECT by_waste FROM wanted)
    UNION ALL
    SELECT true, * FROM jobmeter.live_jobs
), matching AS NOT MATERIALIZED (
    SELECT job.* FROM wanted, sources job
    WHERE (wanted.cluster IS NULL OR job.cluster = wanted.cluster)
      AND (owner IS NULL OR job."user" = owner)
      AND (id IS NULL OR job_id = id OR array_id = id OR run_id = id)
      AND (wanted.project IS NULL OR job.project = wanted.project)
      AND (wanted.queue IS NULL OR job.queue = wanted.queue)
      AND (states IS NULL OR state = ANY (states))
      AND (since IS NULL OR ended_at >= since OR live)
      AND (until IS NULL OR coalesce(started_at, submitted_at) < until)
      AND (codes IS NULL OR EXISTS (
          SELECT FROM jsonb_array_elements(findings) finding WHERE 'ANY' = ANY (codes) OR finding ->> 'code' = ANY (codes)))
)
SELECT CASE WHEN wanted.timelines THEN to_jsonb(job) ELSE to_jsonb(job) || '{"timelines": []}' END
FROM wanted, LATERAL (
    SELECT * FROM ((SELECT * FROM matching WHERE NOT live LIMIT ?) UNION ALL SELECT * FROM matching WHERE live) found
    ORDER BY CASE WHEN by_waste THEN coalesce(idle_gpu_hours, 0) END DESC,
             CASE WHEN by_waste THEN coalesce(core_seconds - cpu_seconds, 0) END DESC,
             coalesce(submitted_at, started_at, '-infinity') DESC, started_at DESC, length(job_id) DESC, job_id DESC
    LIMIT most) job
