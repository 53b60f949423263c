package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RequestScope;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.Source;
import org.jobmeter.schemas.Units;
import org.jspecify.annotations.Nullable;

/** What the next run should request. It starts as what this one had, and the rules change it. */
final class Plan {
    private static final long MIB = 1 << 20;
    private static final long GIB = 1 << 30;

    /** What a line of a job script can be about, in the order of the lines. */
    enum Part {
        CORES,
        GPUS,
        MEMORY,
        TIME,
        EXCLUSION,
        THREADS
    }

    final Case run;
    final Set<String> excluded = new TreeSet<>();
    int hosts;
    int gpus;

    @Nullable
    String gpuType;

    /** An option of LSF's that keeps other jobs off the GPUs. */
    @Nullable
    String gpuProtection;

    private final int hostsBefore;
    private int cores;
    private boolean recut;
    private @Nullable Long hostBytes;
    private @Nullable Long limitSeconds;
    private double lostSeconds;

    Plan(Case run) {
        this.run = run;
        JobReport report = run.report();
        hostsBefore = Math.max(1, report.getHosts().size());
        hosts = hostsBefore;
        cores = requireNonNullElse(report.getCores(), 0);
        gpus = requireNonNullElse(report.getGpuCount(), 0);
        gpuType = run.request().getGpuType();
        Long requested = report.getMemoryRequestedBytes();
        hostBytes = requested == null
                ? null
                : requested / (run.request().getMemoryScope() == RequestScope.JOB ? 1 : hostsBefore);
    }

    int cores() {
        return cores;
    }

    /** The cores that a request for so many busy ones comes to: the same on each host, and in each of several tasks. */
    int coresFor(double busy) {
        int grain = tasks() > 1 && coresPerTask() > 1 ? tasks() : hosts;
        return grain * Math.max(1, (int) Math.ceil(busy / grain - 0.05));
    }

    int coresPerTask() {
        return requireNonNullElse(run.request().getCoresPerTask(), 0);
    }

    /** On the hosts that are planned; 0 if that is not known. */
    int tasks() {
        Integer asked = run.request().getCores();
        return asked == null || coresPerTask() == 0 ? 0 : Math.max(1, asked / coresPerTask() * hosts / hostsBefore);
    }

    /** Unless its chart shows that it never needed more, the work may take longer: at most its CPU time over the cores. */
    void setCores(int count) {
        if (count < cores && run.mostBusyCores().orElse(Double.MAX_VALUE) > count * 1.05) {
            double queued = requireNonNullElse(run.report().getCpuSeconds(), 0.0) / count;
            lostSeconds += Math.min(queued, run.seconds() * (cores - count) / count);
        }
        cores = count;
        recut = true;
    }

    /** The hosts that go did no work, so nothing takes longer. */
    void dropHosts(List<HostUsage> kept) {
        int gpusEach = ceiling(gpus, hosts);
        int coresEach = kept.stream()
                .mapToInt(host -> requireNonNullElse(host.getCores(), ceiling(cores, hosts)))
                .max()
                .orElseThrow();
        hosts = kept.size();
        cores = hosts * coresEach;
        gpus = hosts * gpusEach;
        recut = true;
    }

    void slowDown(double seconds) {
        lostSeconds += seconds;
    }

    double neededSeconds() {
        return run.seconds() + lostSeconds;
    }

    void setLimit(double seconds) {
        limitSeconds = rounded(seconds);
    }

    /** Up to five minutes, or for a long job to a quarter of an hour or an hour. */
    static long rounded(double seconds) {
        return roundedUp((long) Math.ceil(seconds), seconds <= 3600 ? 300 : seconds <= 6 * 3600 ? 900 : 3600);
    }

    long limitSeconds() {
        return limitSeconds == null
                ? rounded(neededSeconds() * (1 + run.limits().headroom()))
                : limitSeconds;
    }

    void setHostBytes(long bytes) {
        hostBytes = bytes;
    }

    /** Whether a memory figure can be written so that it means what it should. */
    boolean canStateMemory() {
        Request request = run.request();
        return run.report().getScheduler() == Scheduler.SLURM
                || (request.getMemoryScope() != null
                        && request.getMemoryScope() != RequestScope.UNKNOWN
                        && (request.getMemoryUnitBytes() != null || request.getMemoryBytes() != null));
    }

    boolean isPerSlot() {
        return run.request().getMemoryScope() == RequestScope.SLOT && cores > 0;
    }

    /** The figure for the memory line: for a slot, a host or the job, as the job asked. */
    long memoryFigure() {
        return memoryFigure(requireNonNull(hostBytes));
    }

    private long memoryFigure(long bytesOnHost) {
        long bytes = bytesOnHost;
        if (isPerSlot()) {
            int slots = recut
                    ? cores / hosts
                    : run.report().getHostUsage().stream()
                            .map(HostUsage::getCores)
                            .filter(Objects::nonNull)
                            .min(Integer::compare)
                            .orElse(cores / hosts);
            bytes = (bytes + Math.max(1, slots) - 1) / Math.max(1, slots);
        } else if (run.request().getMemoryScope() == RequestScope.JOB
                && run.report().getMemorySource() == Source.COLLECTOR) {
            bytes *= hosts;
        }
        boolean wholeGib = requireNonNullElse(run.request().getMemoryUnitBytes(), 0L) >= GIB
                || bytes >= 4 * GIB
                || bytes % GIB == 0;
        return roundedUp(bytes, wholeGib ? GIB : bytes >= 1000 * MIB ? 100 * MIB : 50 * MIB);
    }

    /** What the whole job would get if it asked for so much on each host. */
    long totalBytes(long bytesOnHost) {
        return memoryFigure(bytesOnHost)
                * (isPerSlot() ? cores : run.request().getMemoryScope() == RequestScope.JOB ? 1 : hosts);
    }

    /** The parts, and those that must change with them so that the next run has what it needs. */
    Set<Part> withConsequences(Set<Part> parts) {
        Set<Part> all = EnumSet.noneOf(Part.class);
        all.addAll(parts);
        if (parts.contains(Part.CORES) && isPerSlot()) {
            all.add(Part.MEMORY);
        }
        if (parts.contains(Part.CORES)
                && gpus > 0
                && (hosts < hostsBefore || run.request().getGpuScope() == RequestScope.SLOT)) {
            all.add(Part.GPUS);
        }
        Long limit = run.request().getTimeLimitSeconds();
        if ((parts.contains(Part.CORES) || parts.contains(Part.GPUS))
                && lostSeconds > 0
                && limit != null
                && limitSeconds() > limit) {
            all.add(Part.TIME);
        }
        if (hostBytes == null || !canStateMemory()) {
            all.remove(Part.MEMORY);
        }
        return all;
    }

    /** What the lines cannot say, where it is not known whether memory goes with the cores. */
    String caution(Set<Part> parts) {
        boolean fewer = parts.contains(Part.CORES)
                && cores < requireNonNullElse(run.report().getCores(), 0);
        OptionalLong needed = run.neededHostBytes();
        return fewer && (run.request().getMemoryScope() == null || hostBytes == null) && needed.isPresent()
                ? "If memory comes with each core here, see that the job still gets "
                        + Units.bytes(run.withHeadroom(needed.getAsLong())) + "."
                : "";
    }

    static int ceiling(int amount, int parts) {
        return (amount + parts - 1) / parts;
    }

    private static long roundedUp(long amount, long step) {
        return Math.max(1, (amount + step - 1) / step) * step;
    }
}
