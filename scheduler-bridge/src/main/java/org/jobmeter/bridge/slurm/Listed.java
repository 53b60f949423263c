package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jobmeter.bridge.Events;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RequestScope;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.SchedulerTotals;
import org.jspecify.annotations.Nullable;

/**
 * A run as squeue or sacct lists it.
 *
 * @param flags Slurm's state and its flags
 * @param changedAt when it was last suspended or resumed; for one that is being requeued, when that began
 * @param settled whether the totals are final
 */
record Listed(
        Job job,
        Set<String> flags,
        @Nullable String reason,
        @Nullable Placement placement,
        @Nullable Instant changedAt,
        @Nullable Instant resizedAt,
        @Nullable Instant endedAt,
        @Nullable Integer exitCode,
        SchedulerTotals totals,
        boolean settled) {
    /** In order: sacct shows a requeued run as pending too, and a preempted one as requeued too. */
    private static final List<Map.Entry<String, JobState>> ENDS = List.of(
            Map.entry("COMPLETED", JobState.COMPLETED),
            Map.entry("CANCELLED", JobState.CANCELLED),
            Map.entry("REVOKED", JobState.CANCELLED),
            Map.entry("FAILED", JobState.FAILED),
            Map.entry("TIMEOUT", JobState.TIMEOUT),
            Map.entry("DEADLINE", JobState.TIMEOUT),
            Map.entry("OUT_OF_MEMORY", JobState.OUT_OF_MEMORY),
            Map.entry("PREEMPTED", JobState.PREEMPTED),
            Map.entry("NODE_FAIL", JobState.NODE_FAILED),
            Map.entry("BOOT_FAIL", JobState.NODE_FAILED),
            Map.entry("REQUEUED", JobState.REQUEUED));

    /** Slurm gives a requeued job a new submit time, so this names one run from submission to end. */
    String key() {
        return job.getJobId() + "/" + job.getSubmittedAt();
    }

    static Optional<JobState> end(Set<String> flags) {
        return ENDS.stream()
                .filter(end -> flags.contains(end.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    Outcome outcome() {
        return new Outcome(end(flags).orElse(JobState.UNKNOWN), job.getStartedAt() == null ? null : exitCode, totals);
    }

    /** The one event that a saved listing amounts to. The time is the latest at which a live run is known to have been so. */
    JobEvent imported(@Nullable Instant seenAt) {
        boolean over = end(flags).isPresent();
        JobState live = flags.contains("SUSPENDED")
                ? JobState.SUSPENDED
                : flags.contains("PENDING") ? JobState.PENDING : JobState.RUNNING;
        boolean ran = job.getStartedAt() != null || totals.getRunSeconds() != null;
        Outcome outcome = over || endedAt != null
                ? new Outcome(outcome().getState(), ran ? exitCode : null, totals)
                : new Outcome(live, null, totals);
        return Events.because(reason, Events.imported(job, placement, outcome, endedAt == null ? seenAt : endedAt));
    }

    /** A run for each element that a record of an array stands for, or just this one. */
    Stream<Listed> elements(@Nullable String tasks) {
        if (tasks == null || job.getArrayId() == null) {
            return Stream.of(this);
        }
        return Ranges.numbers(tasks.replaceFirst("%.*", ""), Ranges.MOST_ELEMENTS)
                .map(task -> {
                    Job element = new Job();
                    job.getSchema().getFields().forEach(field -> element.put(field.pos(), job.get(field.pos())));
                    element.setJobId(job.getArrayId() + "_" + task);
                    element.setNodeJobId(null); // An element gets its own number when it starts.
                    return new Listed(
                            element, flags, reason, placement, changedAt, resizedAt, endedAt, exitCode, totals,
                            settled);
                });
    }

    /** A job with the id that Slurm prints: 42, 42_3 in an array, 42+1 in a heterogeneous job. */
    static Job.Builder named(
            String cluster, JsonNode id, JsonNode array, JsonNode task, JsonNode het, JsonNode offset) {
        long arrayId = requireNonNullElse(Fields.number(array), 0L);
        long hetId = requireNonNullElse(Fields.number(het), 0L);
        String printed = id.asText();
        if (arrayId > 0 && Fields.number(task) != null) {
            printed = arrayId + "_" + Fields.number(task);
        } else if (hetId > 0) {
            printed = hetId + "+" + Fields.number(offset);
        }
        return Job.newBuilder()
                .setCluster(cluster)
                .setScheduler(Scheduler.SLURM)
                .setJobId(printed)
                .setNodeJobId(id.asText())
                .setArrayId(arrayId > 0 ? Long.toString(arrayId) : null);
    }

    /** What both listings say of the request. Memory is what the job got, since a request can be "all of it". */
    static Request.Builder request(Tres asked, Tres allocated, JsonNode perCpu, JsonNode perNode, JsonNode minutes) {
        Long limit = Fields.number(minutes);
        Request.Builder request = Request.newBuilder()
                .setCores(asked.count("cpu"))
                .setHosts(asked.count("node"))
                .setGpus(asked.gpus())
                .setGpuType(asked.gpuType())
                .setTimeLimitSeconds(limit == null || limit == 0 ? null : limit * 60);
        if (Fields.number(perCpu) != null || Fields.number(perNode) != null) {
            request.setMemoryBytes(allocated.memoryBytes() == null ? asked.memoryBytes() : allocated.memoryBytes())
                    .setMemoryScope(
                            requireNonNullElse(Fields.number(perCpu), 0L) > 0 ? RequestScope.SLOT : RequestScope.HOST);
        }
        return request;
    }

    static @Nullable String reason(JsonNode node) {
        return "None".equals(node.asText()) ? null : Fields.text(node);
    }
}
