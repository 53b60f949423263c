SELECT jobmeter_data.expire_samples(?)
