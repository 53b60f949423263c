package org.jobmeter.store;

import java.util.List;
import java.util.Map;

/** How the pipeline stands, as far as the database shows it to the role that asks. The names are those of the query. */
public record Condition(
        String server,
        List<String> hosts_reporting,
        List<String> hosts_with_jobs,
        List<String> hosts_with_mismatches,
        Map<String, Double> bridge_lag_seconds) {}
