package org.jobmeter.collector.gpu;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuProfile;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.MigReading;
import org.jobmeter.schemas.Throttle;
import org.jspecify.annotations.Nullable;

/** Folds what is learnt of one GPU between two readings into the next. */
final class GpuMeter {
    private final GaugeMeter power = new GaugeMeter();
    private final GaugeMeter utilization = new GaugeMeter();
    private final GaugeMeter memoryUtilization = new GaugeMeter();
    private final GaugeMeter slowed = new GaugeMeter();
    private final UseMeter uses = new UseMeter();
    private final Map<Metric, GaugeMeter> metrics = new EnumMap<>(Metric.class);
    private final Map<Integer, GaugeMeter> smActiveByInstance = new HashMap<>();
    private final Map<Integer, Long> bytesByInstance = new HashMap<>();
    private @Nullable Long memoryUsedBytes;
    private @Nullable Long throttleReasons;

    void add(Poll poll, long sinceLastPollMs, IntFunction<Optional<String>> jobOfPid) {
        power.add(poll.milliwatts(), 0.001, sinceLastPollMs);
        utilization.add(poll.utilization(), 1, sinceLastPollMs);
        memoryUtilization.add(poll.memoryUtilization(), 1, sinceLastPollMs);
        poll.bytesByInstance().forEach((id, bytes) -> bytesByInstance.merge(id, bytes, Math::max));
        if (poll.memoryUsedBytes() != null) {
            memoryUsedBytes = Math.max(poll.memoryUsedBytes(), requireNonNullElse(memoryUsedBytes, 0L));
        }
        if (poll.throttleReasons() != null) {
            throttleReasons = poll.throttleReasons() | requireNonNullElse(throttleReasons, 0L);
            slowed.add(Throttle.isSlowed(poll.throttleReasons()) ? 100 : 0, sinceLastPollMs);
        }
        if (poll.running() != null) {
            uses.add(poll.running(), poll.percentByPid(), sinceLastPollMs, jobOfPid);
        }
    }

    /** When other jobs last came to the GPU or left it, by the wall clock. */
    long usersChangedMs() {
        return uses.changedMs();
    }

    void add(Activity activity) {
        Integer instance = activity.gpuInstanceId();
        double value = activity.metric().isPercent() ? Math.min(100, activity.value()) : activity.value();
        long ms = activity.toMs() - activity.fromMs();
        if (instance == null) {
            metrics.computeIfAbsent(activity.metric(), unused -> new GaugeMeter())
                    .add(value, ms);
        } else if (activity.metric() == Metric.SM_ACTIVE) {
            smActiveByInstance
                    .computeIfAbsent(instance, unused -> new GaugeMeter())
                    .add(value, ms);
        }
    }

    GpuReading take(int position, @Nullable Long energyMillijoules, @Nullable Inspection inspection) {
        GpuHealth health = inspection == null ? null : inspection.health();
        Float slowedPercent = mean(slowed.take());
        if (health != null) {
            health.setThrottleReasons(throttleReasons);
            health.setSlowedPercent(slowedPercent);
        }
        GpuReading reading = new GpuReading(
                position,
                energyMillijoules,
                power.take(),
                utilization.take(),
                memoryUtilization.take(),
                take(metrics.get(Metric.SM_ACTIVE)),
                memoryUsedBytes,
                uses.take(),
                instances(),
                metrics.isEmpty() ? null : profile(),
                health);
        memoryUsedBytes = null;
        throttleReasons = null;
        metrics.clear();
        smActiveByInstance.clear();
        bytesByInstance.clear();
        return reading;
    }

    private List<MigReading> instances() {
        Set<Integer> ids = new TreeSet<>(bytesByInstance.keySet());
        ids.addAll(smActiveByInstance.keySet());
        List<MigReading> readings = new ArrayList<>();
        ids.forEach(id -> readings.add(new MigReading(id, take(smActiveByInstance.get(id)), bytesByInstance.get(id))));
        return readings;
    }

    private GpuProfile profile() {
        return new GpuProfile(
                mean(Metric.SM_OCCUPANCY),
                mean(Metric.TENSOR_ACTIVE),
                mean(Metric.DRAM_ACTIVE),
                mean(Metric.PCIE_SENT),
                mean(Metric.PCIE_RECEIVED),
                mean(Metric.NVLINK_SENT),
                mean(Metric.NVLINK_RECEIVED));
    }

    private @Nullable Float mean(Metric metric) {
        return mean(take(metrics.get(metric)));
    }

    private static @Nullable Float mean(@Nullable Gauge gauge) {
        return gauge == null ? null : gauge.getAvg();
    }

    private static @Nullable Gauge take(@Nullable GaugeMeter meter) {
        return meter == null ? null : meter.take();
    }
}
