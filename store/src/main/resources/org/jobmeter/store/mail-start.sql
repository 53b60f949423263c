INSERT INTO jobmeter_data.mail_state VALUES (true, ?, ?) ON CONFLICT DO NOTHING
