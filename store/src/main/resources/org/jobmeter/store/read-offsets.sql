SELECT topic_id, partition, next_offset FROM jobmeter_data.offsets
