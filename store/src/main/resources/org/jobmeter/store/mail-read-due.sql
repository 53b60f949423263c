-- With how many letters its owner has had in the last hour. An array's last elements get a minute to be reported.
SELECT kind, key, cluster, job, "user", submitted_at, coalesce(recent.letters, 0),
       EXISTS (SELECT FROM jobmeter_data.mail_opt_outs out WHERE out."user" = due."user")
FROM jobmeter_data.mail_due due
LEFT JOIN (SELECT "user", count(*) AS letters FROM jobmeter_data.mail_outbox
           WHERE written_at > now() - interval '1 hour' GROUP BY 1) recent USING ("user")
WHERE NOT done AND coalesce(recent.letters, 0) < ?
  AND CASE kind
      WHEN 'ARRAY' THEN (
          SELECT max(stored_at + CASE WHEN complete THEN ? * interval '1 second' ELSE interval '1 hour' END) <= now()
          FROM jobmeter_data.report_revisions
          WHERE array_id = due.job AND cluster = due.cluster AND superseded_at IS NULL)
          AND NOT EXISTS (SELECT FROM jobmeter_data.live_runs WHERE array_id = due.job AND cluster = due.cluster)
      ELSE due_at <= now() END
ORDER BY "user", due_at, key
LIMIT 20000
