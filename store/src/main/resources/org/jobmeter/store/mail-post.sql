INSERT INTO jobmeter_data.mail_outbox (message_id, "user", recipients, subject, content) VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO NOTHING
