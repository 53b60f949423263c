package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.bridge.Patterns;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Placement;

/** Reads one job of a saved {@code scontrol show job}, with or without {@code -d} and {@code -o}. */
final class ScontrolText {
    static final Pattern START = Pattern.compile("(?m)^JobId=\\d");

    private static final Pattern PAIR =
            Pattern.compile("(?:^|\\s)([A-Z][\\w/:]*)=(.*?)(?=\\s+[A-Z][\\w/:]*=|\\s*$)", Pattern.MULTILINE);
    private static final Pattern NODES =
            Pattern.compile("\\sNodes=(\\S+) CPU_IDs=(\\S+) Mem=(\\d{1,12})(?: GRES(?:_IDX)?=(\\S*))?");
    private static final Map<String, String> AS_IN_SACCT = Map.of(
            "jobstate",
            "state",
            "submittime",
            "submit",
            "starttime",
            "start",
            "endtime",
            "end",
            "runtime",
            "elapsed",
            "numcpus",
            "ncpus",
            "numnodes",
            "nnodes",
            "userid",
            "user",
            "groupid",
            "group",
            "tres",
            "alloctres");

    private ScontrolText() {}

    static Stream<JobEvent> read(String cluster, String text, ZoneId zone) {
        Map<String, String> values = new HashMap<>();
        PAIR.matcher(text).results().forEach(pair -> {
            String key = pair.group(1).toLowerCase(Locale.ROOT);
            values.putIfAbsent(AS_IN_SACCT.getOrDefault(key, key), pair.group(2));
        });
        Stream.of("user", "group")
                .forEach(key -> values.computeIfPresent(key, (unused, name) -> Patterns.without(name, "\\(\\d+\\)$")));
        values.put("jobidraw", values.getOrDefault("jobid", ""));
        String task = values.get("arraytaskid");
        if (task != null) {
            values.put(
                    "jobid",
                    values.get("arrayjobid") + "_" + (Patterns.matches(task, "\\d+") ? task : "[" + task + "]"));
        } else if (values.containsKey("hetjobid")) {
            values.put("jobid", values.get("hetjobid") + "+" + values.get("hetjoboffset"));
        }
        if (task != null && !Patterns.matches(task, "\\d+") && !"PENDING".equals(values.get("state"))) {
            values.put("jobid", values.get("jobidraw")); // Only elements that wait share a record.
        }
        return TextJobs.events(cluster, new TextRow(values, zone), List.of(), placement -> detail(placement, text));
    }

    private static Placement detail(Placement placement, String text) {
        NODES.matcher(text).results().forEach(nodes -> {
            Set<String> names = Set.copyOf(Ranges.hosts(nodes.group(1)));
            placement.getHosts().stream()
                    .filter(host -> names.contains(host.getHost()))
                    .forEach(host -> {
                        host.setCores((int) Ranges.numbers(nodes.group(2), Ranges.MOST_HOSTS)
                                .count());
                        host.setMemoryBytes(Long.parseLong(nodes.group(3)) << 20);
                        host.setGpus(Placements.grants(requireNonNullElse(nodes.group(4), "")));
                    });
            placement.setGpuCount(placement.getHosts().stream()
                    .mapToInt(host -> host.getGpus().size())
                    .sum());
        });
        return placement;
    }
}
