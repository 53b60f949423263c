SELECT (extract(epoch FROM packed_at) * 1000)::bigint
       + coalesce(greatest(gpu_offset_ms[cardinality(gpu_offset_ms)], job_offset_ms[cardinality(job_offset_ms)]), 0)
FROM jobmeter_data.node_samples
WHERE host = ? AND cluster = ?
ORDER BY packed_at DESC
LIMIT 1
