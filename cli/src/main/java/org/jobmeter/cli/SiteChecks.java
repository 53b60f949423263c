package org.jobmeter.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.doctor.Check;
import org.jobmeter.schemas.Failure;
import org.jobmeter.store.Condition;
import org.jobmeter.streams.Rules;

/** Whether the scheduler and the database answer, and whether they know the same hosts. */
record SiteChecks(Parts parts, Parts.SchedulerName scheduler) {
    private static final int MOST_NAMED = 10;
    private static final Duration BRIDGE_LAG = Duration.ofMinutes(2);

    List<Check> all() {
        List<Check> checks = new ArrayList<>();
        Set<String> named = new TreeSet<>();
        try {
            named.addAll(parts.eventSource(scheduler).hosts());
            checks.add(
                    scheduler == Parts.SchedulerName.NONE
                            ? Check.skipped("scheduler", "none is set")
                            : Check.ok("scheduler", "its commands answer, hosts: " + named.size()));
        } catch (Failure failure) {
            checks.add(Check.problem(
                    "scheduler", Failure.describe(failure), "Put its commands on the PATH where the bridge runs."));
        }
        if (!parts.hasDatabase()) {
            checks.add(Check.skipped("database", "database.url is not set, and there is no embedded one"));
            return checks;
        }
        try {
            Condition condition = parts.queries().condition(parts.settings().chosenCluster());
            named.addAll(condition.hosts_with_jobs());
            checks.addAll(
                    List.of(Check.ok("database", condition.server()), hosts(named, condition), bridges(condition)));
            if (!condition.hosts_with_mismatches().isEmpty()) {
                checks.add(Check.problem(
                        "gpu ids",
                        "in the last day, jobs ran on GPUs that they were not given, on "
                                + some(condition.hosts_with_mismatches()),
                        "Change account.gpu-ids, or have the scheduler keep jobs to their devices."));
            }
        } catch (Failure failure) {
            checks.add(Check.problem(
                    "database",
                    Failure.describe(failure),
                    "Check the database.* settings, and that `jobmeter store` has run."));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return checks;
    }

    private Check hosts(Set<String> named, Condition condition) {
        Rules rules = parts.site().rules(false);
        Set<String> reporting = Set.copyOf(condition.hosts_reporting());
        List<String> missing = named.stream()
                .filter(host -> !reporting.contains(rules.collectorName(host)))
                .toList();
        return missing.isEmpty()
                ? Check.ok("hosts", "every one that the scheduler names is heard from; collectors: " + reporting.size())
                : Check.problem(
                        "hosts",
                        "no collector reports for " + some(missing),
                        "Start `jobmeter collect` there, with the bridge's `cluster`. For other names, set account.host-aliases.");
    }

    private static Check bridges(Condition condition) {
        List<String> behind = new ArrayList<>();
        new TreeMap<>(condition.bridge_lag_seconds()).forEach((cluster, seconds) -> {
            if (seconds > BRIDGE_LAG.toSeconds()) {
                behind.add(cluster + " (" + Math.round(seconds) + " s)");
            }
        });
        if (condition.bridge_lag_seconds().isEmpty()) {
            return Check.warning("bridge", "none has been heard", "Start `jobmeter bridge`: samples wait for it.");
        }
        return behind.isEmpty()
                ? Check.ok("bridge", "up to date")
                : Check.problem("bridge", "behind for " + some(behind), "See the logs of `bridge` and `store`.");
    }

    private static String some(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(MOST_NAMED, names.size())))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }
}
