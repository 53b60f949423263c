SELECT pg_advisory_xact_lock(hashtext('jobmeter reports'))
