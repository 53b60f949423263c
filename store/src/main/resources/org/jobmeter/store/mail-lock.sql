SELECT pg_try_advisory_lock(hashtext('jobmeter mail'))
