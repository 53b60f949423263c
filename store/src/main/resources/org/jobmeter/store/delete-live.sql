DELETE FROM jobmeter_data.live_runs WHERE run_id = ANY (ARRAY(SELECT jsonb_array_elements_text(?::jsonb)))
