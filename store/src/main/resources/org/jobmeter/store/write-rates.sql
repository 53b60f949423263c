WITH given AS (
    SELECT * FROM jsonb_populate_recordset(NULL::jobmeter_data.rates, ?::jsonb)
), withdrawn AS (
    DELETE FROM jobmeter_data.rates known WHERE NOT EXISTS (SELECT FROM given WHERE given IS NOT DISTINCT FROM known)
)
INSERT INTO jobmeter_data.rates TABLE given EXCEPT TABLE jobmeter_data.rates
