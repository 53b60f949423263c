UPDATE jobmeter_data.mail_due SET done = true, due_at = now() WHERE kind = ? AND key = ?
