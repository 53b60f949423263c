package org.jobmeter.store;

import static java.util.Objects.requireNonNullElse;
import static org.jobmeter.store.BinaryCopy.Type.BIGINT;
import static org.jobmeter.store.BinaryCopy.Type.BOOLEAN;
import static org.jobmeter.store.BinaryCopy.Type.INTEGER;
import static org.jobmeter.store.BinaryCopy.Type.REAL;
import static org.jobmeter.store.BinaryCopy.Type.TEXT;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuProfile;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.MigReading;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;
import org.jspecify.annotations.Nullable;

/** Packs each sample into one row of parallel arrays: one group each for GPUs, their users, MIG instances and jobs. */
final class SampleRows {
    /** A value with its time in milliseconds after the row's, and its GPU's place in the row's list, from 1. */
    private record Entry<T>(int offsetMs, int gpu, T value) {}

    /** The columns that have an element for each value of one type. */
    private static final class Group<T> {
        private final List<String> names = new ArrayList<>();
        private final List<BiConsumer<BinaryCopy, List<Entry<T>>>> writers = new ArrayList<>();

        Group(String prefix, boolean onGpu) {
            add(prefix + "_offset_ms", INTEGER, Entry::offsetMs);
            if (onGpu) {
                add(prefix + "_position", INTEGER, Entry::gpu);
            }
        }

        private void add(String name, BinaryCopy.Type type, Function<Entry<T>, @Nullable Object> element) {
            names.add(name);
            writers.add((copy, entries) -> copy.array(type, entries, element, true));
        }

        Group<T> with(String name, BinaryCopy.Type type, Function<T, @Nullable Object> field) {
            add(name, type, entry -> field.apply(entry.value()));
            return this;
        }

        <U> Group<T> with(
                String name, BinaryCopy.Type type, Function<T, @Nullable U> part, Function<U, @Nullable Object> field) {
            return with(name, type, value -> {
                U inner = part.apply(value);
                return inner == null ? null : field.apply(inner);
            });
        }

        /** An extreme that equals the mean is left out, and the views put it back. */
        Group<T> gauge(String name, Function<T, @Nullable Gauge> field) {
            return with(name, REAL, field, Gauge::getAvg)
                    .with(name + "_max", REAL, field, gauge -> gauge.getMax() == gauge.getAvg() ? null : gauge.getMax())
                    .with(
                            name + "_min",
                            REAL,
                            field,
                            gauge -> gauge.getMin() == gauge.getAvg() ? null : gauge.getMin());
        }

        void write(BinaryCopy copy, List<Entry<T>> entries) {
            writers.forEach(writer -> writer.accept(copy, entries));
        }
    }

    private static final Group<GpuReading> GPUS = new Group<GpuReading>("gpu", true)
            .with("energy_millijoules", BIGINT, GpuReading::getEnergyMillijoules)
            .gauge("power_watts", GpuReading::getPowerWatts)
            .gauge("utilization", GpuReading::getUtilization)
            .gauge("memory_utilization", GpuReading::getMemoryUtilization)
            .gauge("sm_active", GpuReading::getSmActive)
            .with("memory_used_bytes", BIGINT, GpuReading::getMemoryUsedBytes)
            .with("sm_occupancy", REAL, GpuReading::getProfile, GpuProfile::getSmOccupancy)
            .with("tensor_active", REAL, GpuReading::getProfile, GpuProfile::getTensorActive)
            .with("dram_active", REAL, GpuReading::getProfile, GpuProfile::getDramActive)
            .with("pcie_sent", REAL, GpuReading::getProfile, GpuProfile::getPcieSentBytesPerSecond)
            .with("pcie_received", REAL, GpuReading::getProfile, GpuProfile::getPcieReceivedBytesPerSecond)
            .with("nvlink_sent", REAL, GpuReading::getProfile, GpuProfile::getNvlinkSentBytesPerSecond)
            .with("nvlink_received", REAL, GpuReading::getProfile, GpuProfile::getNvlinkReceivedBytesPerSecond)
            .with("lost", BOOLEAN, GpuReading::getHealth, health -> health.getLost() ? true : null)
            .with("temperature_celsius", REAL, GpuReading::getHealth, GpuHealth::getTemperatureCelsius)
            .with("power_limit_watts", REAL, GpuReading::getHealth, GpuHealth::getPowerLimitWatts)
            .with("throttle_reasons", BIGINT, GpuReading::getHealth, GpuHealth::getThrottleReasons)
            .with("slowed_percent", REAL, GpuReading::getHealth, GpuHealth::getSlowedPercent)
            .with("ecc_corrected", BIGINT, GpuReading::getHealth, GpuHealth::getEccCorrected)
            .with("ecc_uncorrected", BIGINT, GpuReading::getHealth, GpuHealth::getEccUncorrected)
            .with("xids", TEXT, GpuReading::getHealth, SampleRows::xids);

    private static final Group<GpuUse> USES = new Group<GpuUse>("use", true)
            .with("use_node_job_id", TEXT, GpuUse::getNodeJobId)
            .with("use_gpu_instance_id", INTEGER, GpuUse::getGpuInstanceId)
            .with("use_memory_bytes", BIGINT, GpuUse::getMemoryBytes)
            .with("use_utilization", REAL, GpuUse::getUtilization);

    private static final Group<MigReading> INSTANCES = new Group<MigReading>("mig", true)
            .with("mig_gpu_instance_id", INTEGER, MigReading::getGpuInstanceId)
            .gauge("mig_sm_active", MigReading::getSmActive)
            .with("mig_memory_used_bytes", BIGINT, MigReading::getMemoryUsedBytes);

    private static final Group<JobReading> JOBS = new Group<JobReading>("job", false)
            .with("node_job_id", TEXT, JobReading::getNodeJobId)
            .with("started", BOOLEAN, job -> job.getStarted() ? true : null)
            .with("ended", BOOLEAN, job -> job.getEnded() ? true : null)
            .with("cpu_microseconds", BIGINT, JobReading::getCpuMicroseconds)
            .with("system_cpu_microseconds", BIGINT, JobReading::getSystemCpuMicroseconds)
            .with("cpu_wait_microseconds", BIGINT, JobReading::getCpuWaitMicroseconds)
            .with("memory_average_bytes", BIGINT, JobReading::getMemoryAverageBytes)
            .with("memory_peak_bytes", BIGINT, JobReading::getMemoryPeakBytes)
            .with("memory_with_cache_peak_bytes", BIGINT, JobReading::getMemoryWithCachePeakBytes)
            .with("cache_bytes", BIGINT, JobReading::getCacheBytes)
            .with("swap_bytes", BIGINT, JobReading::getSwapBytes)
            .with("oom_kills", BIGINT, JobReading::getOomKills)
            .with("processes", INTEGER, JobReading::getProcesses)
            .with("threads", INTEGER, JobReading::getThreads);

    private static final List<String> COLUMNS = Stream.of(
                    List.of("cluster", "host", "packed_at", "gpu_uuids"),
                    GPUS.names,
                    USES.names,
                    INSTANCES.names,
                    JOBS.names)
            .flatMap(List::stream)
            .toList();

    private BinaryCopy copy = new BinaryCopy();
    private boolean empty = true;

    private static @Nullable String xids(GpuHealth health) {
        return health.getXids().isEmpty()
                ? null
                : health.getXids().stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    void write(Connection connection) throws SQLException {
        if (!empty) {
            copy.send(connection, "jobmeter_data.node_samples", COLUMNS);
            copy = new BinaryCopy();
            empty = true;
        }
    }

    /** It must have a reading. It is packed at once, since its objects take several times the memory of its row. */
    void add(NodeSample sample) {
        empty = false;
        long firstMs = sample.getReadings().get(0).getAtMs();
        List<Entry<GpuReading>> gpus = new ArrayList<>();
        List<Entry<GpuUse>> uses = new ArrayList<>();
        List<Entry<MigReading>> instances = new ArrayList<>();
        List<Entry<JobReading>> jobs = new ArrayList<>();
        for (Reading reading : sample.getReadings()) {
            int offsetMs = (int) (reading.getAtMs() - firstMs);
            for (GpuReading gpu : reading.getGpus()) {
                int place = gpu.getGpu() + 1;
                gpus.add(new Entry<>(offsetMs, place, gpu));
                requireNonNullElse(gpu.getUses(), List.<GpuUse>of())
                        .forEach(use -> uses.add(new Entry<>(offsetMs, place, use)));
                gpu.getMigInstances().forEach(mig -> instances.add(new Entry<>(offsetMs, place, mig)));
            }
            reading.getJobs().forEach(job -> jobs.add(new Entry<>(offsetMs, 0, job)));
        }
        copy.row(COLUMNS.size());
        copy.text(sample.getCluster());
        copy.text(HostName.shortName(sample.getHost()));
        copy.time(firstMs);
        copy.array(TEXT, sample.getGpus(), Gpu::getUuid, true);
        GPUS.write(copy, gpus);
        USES.write(copy, uses);
        INSTANCES.write(copy, instances);
        JOBS.write(copy, jobs);
    }
}
