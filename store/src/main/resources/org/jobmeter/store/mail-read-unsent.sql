SELECT message_id, "user", recipients, subject, content
FROM jobmeter_data.mail_outbox
WHERE content IS NOT NULL AND (? OR next_try_at <= now())
ORDER BY next_try_at
LIMIT ?
