SELECT cluster, host, (extract(epoch FROM read_at) * 1000)::bigint FROM jobmeter_data.collectors WHERE read_at IS NOT NULL
