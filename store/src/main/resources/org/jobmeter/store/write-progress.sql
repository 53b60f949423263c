INSERT INTO jobmeter_data.bridges AS known VALUES (?, ?, now())
ON CONFLICT (cluster) DO UPDATE SET through = greatest(known.through, excluded.through), heard_at = excluded.heard_at
