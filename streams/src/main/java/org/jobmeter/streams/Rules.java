package org.jobmeter.streams;

import java.time.Duration;
import java.util.Map;
import org.jobmeter.schemas.HostName;
import org.jobmeter.streams.finding.Thresholds;
import org.jobmeter.streams.host.GpuRules;

/**
 * A site's choices in the accounting.
 *
 * @param hostAliases the collector's name for each host that the scheduler calls otherwise, by short name
 * @param grace how long a report waits for hosts that have not passed the end
 * @param lateLimit how long after a run's end a host can still revise its report
 * @param replay whether the input ends: the end then stands in for the grace, and nothing is too late
 */
public record Rules(
        GpuRules gpus,
        Thresholds thresholds,
        Map<String, String> hostAliases,
        Duration grace,
        Duration lateLimit,
        boolean replay) {
    /** How long samples wait for a bridge that has stalled. */
    static final Duration BRIDGE_PATIENCE = Duration.ofHours(24);

    /** Nothing earlier is accounted any more. */
    long horizonMs(long progressMs) {
        return replay ? 0 : progressMs - lateLimit.toMillis();
    }

    /** The short name under which the collector reports a host that the scheduler names. */
    public String collectorName(String host) {
        return HostName.shortName(hostAliases.getOrDefault(HostName.shortName(host), host));
    }

    String hostKey(String cluster, String host) {
        return HostName.key(cluster, collectorName(host));
    }
}
