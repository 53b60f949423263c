SELECT DISTINCT model FROM jobmeter_data.known_models
