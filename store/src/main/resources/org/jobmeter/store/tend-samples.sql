CALL jobmeter_data.tend_samples(?)
