package org.jobmeter.schemas;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Refuses records that decode but cannot be true, each with a {@link Failure} that gives the reason. */
public final class Plausibility {
    /** One record from the future would put all later ones behind its host's cursor or its bridge's progress. */
    private static final long MAX_AHEAD_MS = Duration.ofMinutes(5).toMillis();

    private static final float MAX_PERCENT = 100.001f;
    private static final float MAX_WATTS = 100_000;

    private Plausibility() {}

    /** A sample from the value of a record that the broker took at the given time. */
    public static NodeSample sample(byte @Nullable [] value, long receivedMs) {
        NodeSample sample = Wire.published().decode(value, NodeSample.class);
        requireName(sample.getCluster(), "cluster");
        requireName(sample.getHost(), "host");
        require(sample.getIntervalMs() > 0, "the interval is not positive");
        for (Gpu gpu : sample.getGpus()) {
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
            reading.getJobs().forEach(Plausibility::requireAmounts);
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

    private static void check(JobEvent event, long receivedMs) {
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
        Optional.ofNullable(gpu.getProfile()).ifPresent(Plausibility::requireAmounts);
        Optional.ofNullable(gpu.getHealth()).ifPresent(Plausibility::requireAmounts);
        for (GpuUse use : requireNonNullElse(gpu.getUses(), List.<GpuUse>of())) {
            Float percent = use.getUtilization();
            require(percent == null || (percent >= 0 && percent <= MAX_PERCENT), "a job's utilization is out of range");
            requireAmount(use.getMemoryBytes(), "GPU memory");
        }
    }

    /** Every number in the record is finite and not negative. */
    private static void requireAmounts(SpecificRecord record) {
        for (Schema.Field field : record.getSchema().getFields()) {
            if (record.get(field.pos()) instanceof Number number
                    && !(number.doubleValue() >= 0 && Double.isFinite(number.doubleValue()))) {
                throw new Failure(field.name() + " is out of range: " + number);
            }
        }
    }

    private static void requireWithin(@Nullable Gauge gauge, float most, String what) {
        // Written so that NaN fails.
        if (gauge != null
                && !(gauge.getMin() >= 0 && gauge.getAvg() >= 0 && gauge.getAvg() <= most && gauge.getMax() <= most)) {
            throw new Failure(what + " is out of range: " + gauge);
        }
    }

    private static void requireAmount(@Nullable Long amount, String what) {
        if (amount != null && amount < 0) {
            throw new Failure(what + " is negative: " + amount);
        }
    }

    private static void requirePast(long atMs, long receivedMs) {
        if (atMs < 0 || atMs > receivedMs + MAX_AHEAD_MS) {
            throw new Failure(
                    "its time, %s, is ahead of the broker's or before 1970".formatted(Instant.ofEpochMilli(atMs)));
        }
    }

    private static void requireName(String name, String what) {
        if (name.isEmpty() || name.length() > 255 || name.chars().anyMatch(c -> c < ' ' || c == '/')) {
            throw new Failure("the " + what + " is empty, too long, or holds a slash or a control character");
        }
    }

    private static void require(boolean condition, String reason) {
        if (!condition) {
            throw new Failure(reason);
        }
    }
}
