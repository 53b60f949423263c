package org.jobmeter.schemas;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Refuses records that decode but cannot be true, each with a {@link Failure} that gives the reason. */
public final class Plausibility {
    /** One record from the future would put all later ones behind its host's cursor or its bridge's progress. */
    private static final long MAX_AHEAD_MS = Duration.ofMinutes(5).toMillis();

    private static final float MAX_PERCENT = 100.001f;
    private static final float MAX_WATTS = 100_000;
    private static final float MAX_TRAFFIC = 0x1p50f;
    private static final float MAX_CELSIUS = 1000;

    /** Far above any real count of bytes, microseconds or millijoules, and low enough that sums do not overflow. */
    private static final long MAX_AMOUNT = 1L << 58;

    /** Of seconds or joules, which are turned into smaller units. */
    private static final double MAX_DOUBLE = 1e14;

    private static final int LONGEST_NAME = 255;
    private static final int LONGEST_TEXT = 1 << 16;
    private static final Set<String> FREE_TEXTS =
            Set.of("job_name", "reason", "requirement", "effective_requirement", "gpu_requirement", "mail_to");
    private static final Set<String> SIGNED = Set.of("exit_code");

    private Plausibility() {}

    /** A sample from a record that the broker took at the given time. */
    public static NodeSample sample(@Nullable String key, byte @Nullable [] value, long receivedMs) {
        NodeSample sample = Wire.published().decode(value, NodeSample.class);
        requireName(sample.getCluster(), "cluster");
        requireName(sample.getHost(), "host");
        if (!HostName.key(sample.getCluster(), sample.getHost()).equals(key)) {
            throw new Failure("its key is not " + HostName.key(sample.getCluster(), sample.getHost()));
        }
        require(sample.getIntervalMs() > 0, "the interval is not positive");
        requireSane(sample.getGpus(), "gpus");
        require(
                sample.getGpus().stream().map(Gpu::getUuid).distinct().count()
                        == sample.getGpus().size(),
                "two GPUs have one UUID");
        requireSane(
                Arrays.asList(sample.getCollectorId(), sample.getBootId(), sample.getRack(), sample.getDriverVersion()),
                "a label");
        for (Gpu gpu : sample.getGpus()) {
            requireName(gpu.getUuid(), "UUID");
            require(
                    gpu.getMigInstances().stream()
                            .allMatch(mig -> mig.getSlices() > 0
                                    && mig.getSlices() <= requireNonNullElse(gpu.getMigSlices(), 0)),
                    "a MIG instance does not fit its GPU");
        }
        long previousMs = 0;
        for (Reading reading : sample.getReadings()) {
            require(reading.getAtMs() > previousMs, "the readings are not in order of time");
            requirePast(reading.getAtMs(), receivedMs);
            previousMs = reading.getAtMs();
            reading.getGpus().forEach(gpu -> check(gpu, sample.getGpus().size()));
            require(reading.getAtMs() - sample.getReadings().get(0).getAtMs() < Integer.MAX_VALUE, "it spans weeks");
            reading.getJobs().forEach(Plausibility::check);
        }
        return sample;
    }

    /** A {@link JobEvent} or a {@link BridgeProgress}, in the same way. */
    public static SpecificRecord eventOrProgress(byte @Nullable [] value, long receivedMs) {
        SpecificRecord record = Wire.published().decode(value);
        if (record instanceof BridgeProgress progress) {
            requireName(progress.getCluster(), "cluster");
            requirePast(progress.getThrough().toEpochMilli(), receivedMs);
            Census census = progress.getCensus();
            require(census == null || census.getParts() > 0, "a census has no parts");
        } else if (record instanceof JobEvent event) {
            requirePast(event.getAt().toEpochMilli(), receivedMs);
            check(event, receivedMs);
        } else {
            throw new Failure("a " + record.getSchema().getName() + " in place of a JobEvent");
        }
        return record;
    }

    /** The part of the check that an event from a saved file gets too. It may change the event. */
    public static void figures(JobEvent event) {
        forgetTheImpossible(event.getJob().getRequest());
        if (event.getOutcome() != null) {
            forgetTheImpossible(event.getOutcome().getTotals());
        }
        requireSane(event, "event");
    }

    private static void check(JobEvent event, long receivedMs) {
        figures(event);
        event.getReleasedHosts().forEach(host -> requireName(host, "host"));
        requireName(event.getJob().getCluster(), "cluster");
        requireName(event.getJob().getJobId(), "job id");
        Instant submitted = event.getJob().getSubmittedAt();
        if (submitted != null) {
            requirePast(submitted.toEpochMilli(), receivedMs);
        }
        Instant start = event.getJob().getStartedAt();
        require(
                start == null || (!start.isAfter(event.getAt()) && start.getEpochSecond() >= 0),
                "the event precedes the run's start");
        switch (event.getKind()) {
            case STARTED, SUSPENDED, RESUMED, RESIZED -> require(start != null, "the run has no start");
            case FINISHED -> require(event.getOutcome() != null, "a finish has no outcome");
            default -> {}
        }
        Placement placement = event.getPlacement();
        for (HostPlacement host : placement == null ? List.<HostPlacement>of() : placement.getHosts()) {
            requireName(host.getHost(), "host");
            for (GpuGrant grant : host.getGpus()) {
                Double share = grant.getShare();
                require(share == null || (share > 0 && share <= 1), "a share of a GPU is not between 0 and 1");
            }
        }
    }

    private static void check(GpuReading gpu, int inventorySize) {
        require(gpu.getGpu() >= 0 && gpu.getGpu() < inventorySize, "a reading names a GPU outside the inventory");
        requireAmount(gpu.getEnergyMillijoules(), "energy");
        requireAmount(gpu.getMemoryUsedBytes(), "GPU memory");
        requireWithin(gpu.getPowerWatts(), MAX_WATTS, "power");
        requireWithin(gpu.getUtilization(), MAX_PERCENT, "utilization");
        requireWithin(gpu.getMemoryUtilization(), MAX_PERCENT, "memory utilization");
        requireWithin(gpu.getSmActive(), MAX_PERCENT, "SM activity");
        gpu.getMigInstances().forEach(mig -> requireWithin(mig.getSmActive(), MAX_PERCENT, "SM activity"));
        GpuProfile profile = gpu.getProfile();
        if (profile != null) {
            requireWithin(profile.getSmOccupancy(), MAX_PERCENT, "SM occupancy");
            requireWithin(profile.getTensorActive(), MAX_PERCENT, "tensor activity");
            requireWithin(profile.getDramActive(), MAX_PERCENT, "DRAM activity");
            requireWithin(profile.getPcieSentBytesPerSecond(), MAX_TRAFFIC, "PCIe traffic");
            requireWithin(profile.getPcieReceivedBytesPerSecond(), MAX_TRAFFIC, "PCIe traffic");
            requireWithin(profile.getNvlinkSentBytesPerSecond(), MAX_TRAFFIC, "NVLink traffic");
            requireWithin(profile.getNvlinkReceivedBytesPerSecond(), MAX_TRAFFIC, "NVLink traffic");
        }
        GpuHealth health = gpu.getHealth();
        if (health != null) {
            requireWithin(health.getTemperatureCelsius(), MAX_CELSIUS, "the temperature");
            requireWithin(health.getPowerLimitWatts(), MAX_WATTS, "the power limit");
            requireWithin(health.getSlowedPercent(), MAX_PERCENT, "the time slowed");
            requireAmount(health.getEccCorrected(), "a count of ECC errors");
            requireAmount(health.getEccUncorrected(), "a count of ECC errors");
        }
        for (GpuUse use : requireNonNullElse(gpu.getUses(), List.<GpuUse>of())) {
            requireWithin(use.getUtilization(), MAX_PERCENT, "a job's utilization");
            requireAmount(use.getMemoryBytes(), "GPU memory");
        }
    }

    private static void check(JobReading job) {
        requireSane(job.getNodeJobId(), "a job's id");
        requireAmount(job.getCpuMicroseconds(), "CPU time");
        requireAmount(job.getSystemCpuMicroseconds(), "CPU time");
        requireAmount(job.getCpuWaitMicroseconds(), "waiting time");
        requireAmount(job.getMemoryAverageBytes(), "memory");
        requireAmount(job.getMemoryPeakBytes(), "memory");
        requireAmount(job.getMemoryWithCachePeakBytes(), "memory");
        requireAmount(job.getCacheBytes(), "cache");
        requireAmount(job.getSwapBytes(), "swap");
        requireAmount(job.getOomKills(), "the count of kills");
        requireSane(job.getProcesses(), "the count of processes");
        requireSane(job.getThreads(), "the count of threads");
    }

    /** All its figures are optional, and a run is not lost for one of them. */
    private static void forgetTheImpossible(SpecificRecord figures) {
        for (Schema.Field field : figures.getSchema().getFields()) {
            if (figures.get(field.pos()) instanceof Number number && !isPossible(number)) {
                figures.put(field.pos(), null);
            }
        }
    }

    private static boolean isPossible(Number number) {
        return number.doubleValue() >= 0
                && number.doubleValue() <= (number instanceof Double ? MAX_DOUBLE : MAX_AMOUNT);
    }

    /** Every number in it is finite and not negative, and every text of a sane length. */
    private static void requireSane(@Nullable Object value, String name) {
        if (value instanceof Number number) {
            if (!isPossible(number)) {
                throw new Failure(name + " is out of range: " + number);
            }
        } else if (value instanceof String text) {
            if (text.length() > (FREE_TEXTS.contains(name) ? LONGEST_TEXT : LONGEST_NAME)) {
                throw new Failure(name + " has " + text.length() + " characters");
            }
        } else if (value instanceof List<?> list) {
            list.forEach(item -> requireSane(item, name));
        } else if (value instanceof SpecificRecord record) {
            for (Schema.Field field : record.getSchema().getFields()) {
                if (!SIGNED.contains(field.name())) {
                    requireSane(record.get(field.pos()), field.name());
                }
            }
        }
    }

    private static void requireWithin(@Nullable Float value, float most, String what) {
        if (value != null && !(value >= 0 && value <= most)) {
            throw new Failure(what + " is out of range: " + value);
        }
    }

    private static void requireWithin(@Nullable Gauge gauge, float most, String what) {
        // Written so that NaN fails.
        if (gauge != null
                && !(gauge.getMin() >= 0
                        && gauge.getAvg() >= 0
                        && gauge.getAvg() <= most
                        && gauge.getMax() <= most
                        && gauge.getMin() <= most
                        && gauge.getMax() >= 0)) {
            throw new Failure(what + " is out of range: " + gauge);
        }
    }

    private static void requireAmount(@Nullable Long amount, String what) {
        if (amount != null && (amount < 0 || amount > MAX_AMOUNT)) {
            throw new Failure(what + " is out of range: " + amount);
        }
    }

    private static void requirePast(long atMs, long receivedMs) {
        if (atMs < 0 || atMs > receivedMs + MAX_AHEAD_MS) {
            throw new Failure(
                    "its time, %s, is ahead of the broker's or before 1970".formatted(Instant.ofEpochMilli(atMs)));
        }
    }

    private static void requireName(String name, String what) {
        if (name.isEmpty() || name.length() > LONGEST_NAME || name.chars().anyMatch(c -> c < ' ' || c == '/')) {
            throw new Failure("the " + what + " is empty, too long, or holds a slash or a control character");
        }
    }

    private static void require(boolean condition, String reason) {
        if (!condition) {
            throw new Failure(reason);
        }
    }
}
