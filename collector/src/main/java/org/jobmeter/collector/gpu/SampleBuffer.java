package org.jobmeter.collector.gpu;

import com.sun.jna.Pointer;
import java.util.DoubleSummaryStatistics;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The driver's own recent history of one gauge, which holds the bursts that fall between two polls. */
final class SampleBuffer {
    static final int POWER = 0;
    static final int UTILIZATION = 1;
    static final int MEMORY_UTILIZATION = 2;

    /** nvmlSample_t is a time and a value, as two longs. */
    static final int SAMPLE_LONGS = 2;

    static final int UNSIGNED_INT = 1;
    private static final int MOST_SAMPLES = 1 << 14;

    private final Nvml nvml;
    private final Pointer device;
    private final int type;
    private final long most;
    private long[] samples = new long[0];
    private long seenMicros = System.currentTimeMillis() * 1000;
    private boolean supported = true;

    /** A value above the most is a marker or garbage. */
    SampleBuffer(Nvml nvml, Pointer device, int type, long most) {
        this.nvml = nvml;
        this.device = device;
        this.type = type;
        this.most = most;
    }

    /** The samples since the last call, which the driver takes at even steps. Without any, the present value. */
    DoubleSummaryStatistics read(Supplier<@Nullable Integer> present) {
        DoubleSummaryStatistics values = new DoubleSummaryStatistics();
        long sinceMicros = seenMicros;
        long latestPlausibleMicros = (System.currentTimeMillis() + 60_000) * 1000;
        int count = supported ? fetch() : 0;
        for (int at = 0; at < count * SAMPLE_LONGS; at += SAMPLE_LONGS) {
            long micros = samples[at];
            long value = Integer.toUnsignedLong((int) samples[at + 1]);
            if (micros > sinceMicros && micros < latestPlausibleMicros && value <= most) {
                values.accept((double) value);
                seenMicros = Math.max(seenMicros, micros);
            }
        }
        Integer now = values.getCount() == 0 ? present.get() : null;
        if (now != null && now >= 0 && now <= most) {
            values.accept(now);
        }
        return values;
    }

    private int fetch() {
        int[] valueType = new int[1];
        int[] count = new int[1];
        if (samples.length == 0) {
            supported = Calls.status(() -> nvml.nvmlDeviceGetSamples(device, type, 0, valueType, count, null))
                    != Nvml.FUNCTION_NOT_FOUND;
            samples = new long[Math.max(0, Math.min(MOST_SAMPLES, count[0])) * SAMPLE_LONGS];
        }
        count[0] = samples.length / SAMPLE_LONGS;
        boolean filled = count[0] > 0
                && nvml.nvmlDeviceGetSamples(device, type, seenMicros, valueType, count, samples) == Nvml.SUCCESS;
        return filled && valueType[0] == UNSIGNED_INT ? Math.min(count[0], samples.length / SAMPLE_LONGS) : 0;
    }
}
