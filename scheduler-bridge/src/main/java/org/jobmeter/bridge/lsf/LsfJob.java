package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.bridge.Events;
import org.jobmeter.bridge.Sizes;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.HostPlacement;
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

/** What is known of one run of an LSF job, from whichever record or listing. It never holds the command. */
final class LsfJob {
    private static final Pattern HOST = Pattern.compile("(?:(\\d{1,7})\\*)?(.+)");
    private static final Pattern ALLOCATION = Pattern.compile("([^\\s:;\"]+):(?:gpus=)?(\\d[\\d,:/]*)(?:;|$)");
    private static final double MIG_SLICES = 7;

    final String id;
    int attempt = 1;

    @Nullable
    String user;

    @Nullable
    String group;

    @Nullable
    String project;

    @Nullable
    String queue;

    @Nullable
    String application;

    @Nullable
    String name;

    @Nullable
    Instant submittedAt;

    @Nullable
    Instant startedAt;

    @Nullable
    Instant endedAt;

    @Nullable
    Integer slotsAsked;

    @Nullable
    Long runLimitSeconds;

    @Nullable
    String asked;

    @Nullable
    String effective;

    @Nullable
    String gpuOptions;
    /** Whether it is known that the job has no GPUs if none of the three above names any. */
    boolean requirementWhole = true;
    /** Where LSF itself gives the total. */
    @Nullable
    Long memoryAskedBytes;

    @Nullable
    Boolean interactive;

    @Nullable
    Boolean mailWanted;

    @Nullable
    String mailTo;

    final Map<String, Integer> slots = new LinkedHashMap<>();
    final Map<String, List<GpuGrant>> gpus = new LinkedHashMap<>();
    /** As bjobs last showed them, which need not be how the log counts them. */
    Map<String, Integer> listedSlots = Map.of();

    JobState state = JobState.PENDING;

    @Nullable
    String reason;

    @Nullable
    Integer exitCode;

    SchedulerTotals totals = SchedulerTotals.newBuilder().build();

    LsfJob(String id) {
        this.id = id;
    }

    static String id(long number, long index) {
        return index > 0 ? number + "[" + index + "]" : Long.toString(number);
    }

    /** The same submission, before it runs: for an element of an array, or after a requeue. */
    LsfJob again(String newId) {
        LsfJob next = new LsfJob(newId);
        next.attempt = startedAt == null || !newId.equals(id) ? attempt : attempt + 1;
        next.user = user;
        next.group = group;
        next.project = project;
        next.queue = queue;
        next.application = application;
        next.name = name;
        next.submittedAt = submittedAt;
        next.slotsAsked = slotsAsked;
        next.runLimitSeconds = runLimitSeconds;
        next.asked = asked;
        next.gpuOptions = gpuOptions;
        next.interactive = interactive;
        next.mailWanted = mailWanted;
        next.mailTo = mailTo;
        return next;
    }

    /** An entry for each slot, or {@code 16*host} for sixteen. */
    void place(List<String> entries) {
        slots.clear();
        for (String entry : entries) {
            Matcher host = HOST.matcher(entry);
            if (entry.indexOf('*') < 0) {
                slots.merge(entry, 1, Integer::sum);
            } else if (host.matches()) {
                slots.merge(host.group(2), Integer.valueOf(requireNonNullElse(host.group(1), "1")), Integer::sum);
            }
        }
    }

    /**
     * Takes {@code hostA:0,1,0,1;hostB:2}, in which ids repeat for each task, or the message {@code hostA:gpus=0,1;}.
     * A MIG item, {@code 2:3/1}, gives the instance's size and not which one it is.
     */
    void allocate(String text) {
        ALLOCATION
                .matcher(text)
                .results()
                .forEach(host -> gpus.put(
                        HostName.shortName(host.group(1)),
                        Stream.of(host.group(2).split(",", -1))
                                .filter(item -> item.matches("\\d{1,4}(:\\d/\\d)?"))
                                .distinct()
                                .map(item -> {
                                    String[] parts = item.split("[:/]", -1);
                                    return parts.length == 1
                                            ? new GpuGrant(Integer.valueOf(item), null, null, null, null, false)
                                            : new GpuGrant(
                                                    null,
                                                    null,
                                                    null,
                                                    null,
                                                    Math.max(1, Math.min(MIG_SLICES, Integer.parseInt(parts[1])))
                                                            / MIG_SLICES,
                                                    true);
                                })
                                .toList()));
        int options = text.indexOf("EFFECTIVE GPU REQ:");
        if (options >= 0) {
            gpuOptions = text.substring(options + "EFFECTIVE GPU REQ:".length())
                    .replaceFirst(";.*", "")
                    .strip();
        }
    }

    /** The state follows from success, and from the TERM_ reason if there is one. */
    void end(@Nullable Instant at, boolean done, @Nullable String termination) {
        endedAt = at == null || startedAt == null || !at.isBefore(startedAt) ? at : startedAt;
        reason = termination;
        state = done ? JobState.COMPLETED : Terminations.state(termination, startedAt != null || at == null);
    }

    boolean awaitsGpuIds(LsfSite site) {
        Placement placement = placement(site);
        return gpus.isEmpty() && placement != null && requireNonNullElse(placement.getGpuCount(), 1) > 0;
    }

    private Requirement requirement() {
        return new Requirement(
                requireNonNullElse(effective, requireNonNullElse(asked, "")), requireNonNullElse(gpuOptions, ""));
    }

    private @Nullable Integer slotCount() {
        return slots.isEmpty()
                ? slotsAsked
                : Integer.valueOf(
                        slots.values().stream().mapToInt(Integer::intValue).sum());
    }

    private @Nullable Integer hostCount(Requirement requirement) {
        Integer perHost = requirement.slotsPerHost();
        if (!slots.isEmpty() || requirement.isOnOneHost() || Objects.equals(slotsAsked, 1)) {
            return Math.max(1, slots.size());
        }
        return perHost == null || slotsAsked == null ? null : (slotsAsked + perHost - 1) / perHost;
    }

    /** How many times an amount with this scope is reserved. With one slot every scope gives one. */
    private @Nullable Integer times(@Nullable RequestScope scope, Requirement requirement) {
        if (scope == RequestScope.JOB || Objects.equals(slotCount(), 1)) {
            return 1;
        }
        return scope == RequestScope.SLOT ? slotCount() : scope == RequestScope.HOST ? hostCount(requirement) : null;
    }

    private static RequestScope gpuScope(Requirement.Amount amount, LsfSite site) {
        return requireNonNullElse(amount.scope(), site.gpusPerTask() ? RequestScope.SLOT : RequestScope.HOST);
    }

    private Request request(LsfSite site) {
        Requirement requirement = requirement();
        Request request = new Request();
        request.setCores(slotsAsked);
        request.setHosts(requirement.isOnOneHost() ? Integer.valueOf(1) : null);
        request.setCoresPerHost(requirement.slotsPerHost());
        request.setMemoryUnitBytes(site.memoryUnitBytes());
        request.setMemoryBytes(memoryAskedBytes);
        request.setMemoryScope(site.memoryScope());
        requirement.memory().ifPresent(amount -> {
            RequestScope scope = amount.scope() == null ? site.memoryScope() : amount.scope();
            Long bytes = Sizes.bytes(amount.figure(), site.memoryUnitBytes());
            Integer times = times(scope, requirement);
            request.setMemoryScope(scope);
            if (memoryAskedBytes == null && bytes != null && bytes > 0 && times != null) {
                request.setMemoryBytes(bytes * times);
            }
        });
        requirement.gpus().filter(amount -> !amount.figure().equals("0")).ifPresent(amount -> {
            Integer times = times(gpuScope(amount, site), requirement);
            request.setGpus(times == null ? null : Integer.parseInt(amount.figure()) * times);
            request.setGpuScope(gpuScope(amount, site));
            request.setGpuType(requirement
                    .option("gmodel")
                    .or(() -> requirement.option("mig").map(size -> "mig=" + size))
                    .orElse(null));
            request.setGpuMode(requirement.option("mode").orElse(null));
            request.setGpuExclusive(requirement.isExclusive());
            request.setGpuMps(
                    requirement.option("mps").map(mps -> !mps.equals("no")).orElse(null));
            request.setGpuMemoryBytes(Sizes.bytes(requirement.option("gmem").orElse(null), site.memoryUnitBytes()));
        });
        request.setTimeLimitSeconds(runLimitSeconds);
        request.setRequirement(asked);
        request.setEffectiveRequirement(effective);
        request.setGpuRequirement(gpuOptions);
        request.setInteractive(interactive);
        request.setMailWanted(mailWanted);
        request.setMailTo(mailTo);
        return request;
    }

    Job job(LsfSite site) {
        String arrayId = id.endsWith("]") ? id.substring(0, id.indexOf('[')) : null;
        return new Job(
                site.cluster(),
                Scheduler.LSF,
                id,
                arrayId,
                id,
                attempt,
                user,
                group,
                project,
                queue,
                application,
                name,
                submittedAt,
                startedAt,
                request(site));
    }

    @Nullable
    Placement placement(LsfSite site) {
        if (startedAt == null) {
            return null;
        }
        Requirement requirement = requirement();
        Optional<Requirement.Amount> asks = requirement
                .gpus()
                .filter(amount -> requirementWhole || !amount.figure().equals("0"));
        boolean exclusive = Boolean.TRUE.equals(requirement.isExclusive());
        Double migShare = requirement
                .option("mig")
                .filter(size -> size.matches("[1-7](/\\d)?"))
                .map(size -> (size.charAt(0) - '0') / MIG_SLICES)
                .orElse(null);
        List<HostPlacement> hosts = new ArrayList<>();
        slots.forEach((host, cores) -> {
            int count = asks.map(amount -> Integer.parseInt(amount.figure())
                            * (gpuScope(amount, site) == RequestScope.SLOT ? cores : 1))
                    .orElse(0);
            List<GpuGrant> given = gpus.isEmpty()
                    ? Collections.nCopies(
                            count, new GpuGrant(null, null, null, null, migShare, exclusive || migShare != null))
                    : gpus.getOrDefault(HostName.shortName(host), List.of()).stream()
                            .map(gpu -> GpuGrant.newBuilder(gpu)
                                    .setExclusive(exclusive || gpu.getExclusive())
                                    .build())
                            .toList();
            hosts.add(new HostPlacement(host, cores, null, given));
        });
        boolean counted = !hosts.isEmpty() && (asks.isPresent() || !gpus.isEmpty());
        return new Placement(
                slotCount(),
                counted ? hosts.stream().mapToInt(host -> host.getGpus().size()).sum() : null,
                hosts);
    }

    /** A job that never ran has no exit code, though LSF writes 0. */
    Outcome outcome() {
        return new Outcome(state, startedAt == null && endedAt != null ? null : exitCode, totals);
    }

    /** The one event that a saved listing amounts to. */
    JobEvent imported(LsfSite site, @Nullable Instant seenAt) {
        return Events.because(
                reason, Events.imported(job(site), placement(site), outcome(), endedAt == null ? seenAt : endedAt));
    }
}
