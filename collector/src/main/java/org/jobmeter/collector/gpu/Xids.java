package org.jobmeter.collector.gpu;

import com.sun.jna.Pointer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The driver's XID events. It queues them from when a GPU is registered, and replays no earlier ones. */
final class Xids {
    /** Alone, since one type that a GPU does not support fails the whole registration. */
    static final long EVENT_TYPE = 0x8;

    // nvmlEventData_t, as longs
    static final int EVENT_LONGS = 4;
    static final int EVENT_DATA = 2;

    /** A failing GPU can raise them without end. */
    private static final int MOST_AT_ONCE = 256;

    private final Nvml nvml;
    private final @Nullable Pointer set;

    Xids(Nvml nvml) {
        this.nvml = nvml;
        set = Calls.handle(nvml::nvmlEventSetCreate);
    }

    void register(Pointer device) {
        if (set != null) {
            nvml.nvmlDeviceRegisterEvents(device, EVENT_TYPE, set);
        }
    }

    /** The distinct codes since the last call, by device. */
    Map<Pointer, Set<Integer>> take() {
        Map<Pointer, Set<Integer>> codes = new HashMap<>();
        Pointer events = set;
        long[] event = new long[EVENT_LONGS];
        for (int taken = 0;
                events != null
                        && taken < MOST_AT_ONCE
                        && Calls.succeeds(() -> nvml.nvmlEventSetWait_v2(events, event, 0));
                taken++) {
            codes.computeIfAbsent(new Pointer(event[0]), unused -> new TreeSet<>())
                    .add((int) event[EVENT_DATA]);
        }
        return codes;
    }

    void free() {
        if (set != null) {
            nvml.nvmlEventSetFree(set);
        }
    }
}
