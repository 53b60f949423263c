package org.jobmeter.collector.gpu;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The performance counters of one GPU or MIG instance, from Hopper on. They take no lock that a profiler needs. */
final class Gpm {
    // nvmlGpmMetricsGet_t
    static final int VERSION = 1;
    static final int COUNT_OFFSET = 4;
    static final int FIRST_SAMPLE_OFFSET = 8;
    static final int SECOND_SAMPLE_OFFSET = 16;
    static final int METRICS_OFFSET = 24;

    // nvmlGpmMetric_t
    static final int STATUS_OFFSET = 4;
    static final int VALUE_OFFSET = 8;
    static final int METRIC_BYTES = 40;

    /** The struct's array has grown from 98 to 333 entries, and a driver may touch all that it knows of. */
    static final int METRICS_ROOM = 1024;

    /** The driver refreshes the counters every 100 ms. */
    private static final long SHORTEST_MS = 150;

    private static final double MIB = 1 << 20;

    /** Shared by all, since the driver is called on one thread. */
    static final class Request {
        private final Memory memory = new Memory(METRICS_OFFSET + (long) METRICS_ROOM * METRIC_BYTES);
    }

    private final Nvml nvml;
    private final Pointer device;
    private final String uuid;
    private final @Nullable Integer gpuInstanceId;
    private @Nullable Pointer before;
    private @Nullable Pointer spare;
    private long beforeMs;

    Gpm(Nvml nvml, Pointer device, String uuid, @Nullable Integer gpuInstanceId) {
        this.nvml = nvml;
        this.device = device;
        this.uuid = uuid;
        this.gpuInstanceId = gpuInstanceId;
    }

    static boolean isSupported(Nvml nvml, Pointer device) {
        int[] support = {VERSION, 0};
        return Calls.succeeds(() -> nvml.nvmlGpmQueryDeviceSupport(device, support)) && support[1] != 0;
    }

    /** The means since the last call that took a sample. */
    List<Activity> read(Request request) {
        long nowMs = System.currentTimeMillis();
        if (before != null && Math.abs(nowMs - beforeMs) < SHORTEST_MS) {
            return List.of();
        }
        Pointer sample = spare == null ? Calls.handle(nvml::nvmlGpmSampleAlloc) : spare;
        spare = sample;
        if (sample == null || !Calls.succeeds(() -> take(sample))) {
            return List.of();
        }
        List<Activity> activities = before == null ? List.of() : between(before, sample, request.memory, nowMs);
        spare = before;
        before = sample;
        beforeMs = nowMs;
        return activities;
    }

    private int take(Pointer sample) {
        return gpuInstanceId == null
                ? nvml.nvmlGpmSampleGet(device, sample)
                : nvml.nvmlGpmMigSampleGet(device, gpuInstanceId, sample);
    }

    private List<Activity> between(Pointer first, Pointer second, Memory request, long nowMs) {
        Metric[] metrics = gpuInstanceId == null ? Metric.values() : new Metric[] {Metric.SM_ACTIVE};
        request.clear();
        ByteBuffer fields = request.getByteBuffer(0, request.size()).order(ByteOrder.nativeOrder());
        fields.putInt(0, VERSION)
                .putInt(COUNT_OFFSET, metrics.length)
                .putLong(FIRST_SAMPLE_OFFSET, Pointer.nativeValue(first))
                .putLong(SECOND_SAMPLE_OFFSET, Pointer.nativeValue(second));
        for (int i = 0; i < metrics.length; i++) {
            fields.putInt(METRICS_OFFSET + i * METRIC_BYTES, metrics[i].gpmId());
        }
        List<Activity> activities = new ArrayList<>();
        boolean answered = Calls.succeeds(() -> nvml.nvmlGpmMetricsGet(request));
        for (int i = 0; answered && i < metrics.length; i++) {
            int at = METRICS_OFFSET + i * METRIC_BYTES;
            double value = fields.getDouble(at + VALUE_OFFSET) * (metrics[i].isPercent() ? 1 : MIB);
            if (fields.getInt(at + STATUS_OFFSET) == Nvml.SUCCESS && metrics[i].isPossible(value)) {
                activities.add(new Activity(uuid, gpuInstanceId, metrics[i], value, beforeMs, nowMs));
            }
        }
        return activities;
    }

    void free() {
        Stream.of(before, spare).filter(Objects::nonNull).forEach(nvml::nvmlGpmSampleFree);
    }
}
