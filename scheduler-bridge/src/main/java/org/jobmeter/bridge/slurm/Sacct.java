package org.jobmeter.bridge.slurm;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.SchedulerTotals;

/** Reads {@code sacct --json}: runs that have ended, with Slurm's own totals but not their GPUs' ids. */
final class Sacct {
    private static final Pattern ASKS_FOR_GPUS = Pattern.compile("\\s(--gpus|-G|--gres[= ]\\S*gpu)");

    private Sacct() {}

    /** Times are relative, so that neither side's time zone matters. */
    static List<String> endedBetween(Duration earliestAgo, Duration latestAgo) {
        return List.of(
                "sacct",
                "--json",
                "--allusers",
                "--duplicates",
                "--state=CD,CA,F,TO,DL,OOM,PR,NF,BF,RQ",
                "--starttime=now-" + earliestAgo.toSeconds(),
                "--endtime=now-" + latestAgo.toSeconds());
    }

    static Stream<Listed> read(String cluster, JsonNode node) {
        String nodes = Fields.text(node.path("nodes"));
        Instant start = nodes == null || nodes.equals("None assigned") ? null : Fields.time(node.at("/time/start"));
        Tres allocated = Tres.of(node.at("/tres/allocated"));
        JsonNode required = node.path("required");
        Job job = Listed.named(
                        cluster,
                        node.path("job_id"),
                        node.at("/array/job_id"),
                        node.at("/array/task_id"),
                        node.at("/het/job_id"),
                        node.at("/het/job_offset"))
                .setAttempt(node.path("restart_cnt").asInt() + 1)
                .setUser(Fields.text(node.path("user")))
                .setGroup(Fields.text(node.path("group")))
                .setProject(Fields.text(node.path("account")))
                .setQueue(Fields.text(node.path("partition")))
                .setJobName(Fields.text(node.path("name")))
                .setSubmittedAt(Fields.time(node.at("/time/submission")))
                .setStartedAt(start)
                .setRequest(Listed.request(
                                Tres.of(node.at("/tres/requested")),
                                allocated,
                                required.path("memory_per_cpu"),
                                required.path(required.has("memory_per_node") ? "memory_per_node" : "memory"),
                                node.at("/time/limit"))
                        .setRequirement(Fields.text(node.path("constraints")))
                        .build())
                .build();
        List<JsonNode> steps = new ArrayList<>();
        node.path("steps").forEach(steps::add);
        return new Listed(
                        job,
                        Fields.words(node.at("/state/current")),
                        null, // What sacct calls the reason is why the job last waited.
                        start == null || nodes == null ? null : placement(node, nodes, allocated),
                        null,
                        null,
                        Fields.time(node.at("/time/end")),
                        Fields.exitCode(node.path("exit_code")),
                        start == null ? SchedulerTotals.newBuilder().build() : totals(node, steps),
                        steps.stream().allMatch(step -> Fields.time(step.at("/time/end")) != null))
                .elements(Fields.text(node.at("/array/task")));
    }

    /** A site need not track GPUs as a TRES, so none listed is not none given if the submission named some. */
    private static Placement placement(JsonNode job, String nodes, Tres allocated) {
        Placement placement = Placements.counted(Ranges.hosts(nodes), allocated);
        if (Objects.equals(placement.getGpuCount(), 0)
                && ASKS_FOR_GPUS.matcher(job.path("submit_line").asText()).find()) {
            placement.setGpuCount(null);
        }
        return placement;
    }

    /** With no step that has ended, Slurm's zero means that it measured nothing. */
    private static SchedulerTotals totals(JsonNode job, List<JsonNode> steps) {
        double cpuSeconds = Math.max(
                cpuSeconds(job), steps.stream().mapToDouble(Sacct::cpuSeconds).sum());
        // The steps' peaks may be from different times, so they are not added.
        long peakBytes = steps.stream().mapToLong(Sacct::memoryBytes).max().orElse(0);
        Long suspended = Fields.number(job.at("/time/suspended"));
        return SchedulerTotals.newBuilder()
                .setCpuSeconds(cpuSeconds > 0 ? cpuSeconds : null)
                .setMemoryPeakBytes(peakBytes > 0 ? peakBytes : null)
                .setSuspendedSeconds(suspended == null ? null : suspended.doubleValue())
                .build();
    }

    private static double cpuSeconds(JsonNode jobOrStep) {
        return Stream.of("user", "system")
                .map(jobOrStep.path("time")::path)
                .mapToDouble(time -> time.path("seconds").asLong()
                        + time.path("microseconds").asLong() / 1e6)
                .sum();
    }

    /** Of all the step's tasks, not of the largest as MaxRSS is. */
    private static long memoryBytes(JsonNode step) {
        for (JsonNode tres : step.at("/tres/requested/total")) {
            if (tres.path("type").asText().equals("mem")) {
                return tres.path("count").asLong();
            }
        }
        return 0;
    }
}
