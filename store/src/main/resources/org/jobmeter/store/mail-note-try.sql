-- A letter that is put off waits twice as long each time, up to an hour, and is given up after five days.
UPDATE jobmeter_data.mail_outbox
SET tries = tries + 1,
    next_try_at = now() + least(interval '5 seconds' * 2 ^ least(tries, 10), interval '1 hour'),
    sent_at = CASE WHEN outcome.error IS NULL THEN now() END,
    error = outcome.error,
    content = CASE WHEN outcome.again AND written_at > now() - interval '5 days' THEN content END
FROM (SELECT ?::text, ?::boolean) AS outcome (error, again)
WHERE message_id = ?
