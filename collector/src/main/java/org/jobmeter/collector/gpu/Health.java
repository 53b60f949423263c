package org.jobmeter.collector.gpu;

import com.sun.jna.Pointer;
import java.util.List;
import org.jobmeter.schemas.GpuHealth;
import org.jspecify.annotations.Nullable;

/** The calls that tell whether one GPU is well. */
final class Health {
    static final int CORRECTED = 0;
    static final int UNCORRECTED = 1;
    static final int SINCE_DRIVER_LOAD = 0;
    static final int DIE_SENSOR = 0;

    private final Nvml nvml;
    private final Pointer device;
    private boolean oldName;

    Health(Nvml nvml, Pointer device) {
        this.nvml = nvml;
        this.device = device;
    }

    /** All but the reasons for throttling, which come and go and so are polled. */
    GpuHealth read(List<Integer> xids) {
        int[] celsius = {-1};
        int status = Calls.status(() -> nvml.nvmlDeviceGetTemperature(device, DIE_SENSOR, celsius));
        Integer limit = Calls.number(out -> nvml.nvmlDeviceGetEnforcedPowerLimit(device, out));
        return new GpuHealth(
                status == Nvml.GPU_IS_LOST || status == Nvml.RESET_REQUIRED,
                status == Nvml.SUCCESS && celsius[0] >= 0 && celsius[0] < 1000 ? (float) celsius[0] : null,
                limit == null ? null : limit / 1000f,
                null,
                null,
                errors(CORRECTED),
                errors(UNCORRECTED),
                xids);
    }

    private @Nullable Long errors(int kind) {
        return Calls.amount(out -> nvml.nvmlDeviceGetTotalEccErrors(device, kind, SINCE_DRIVER_LOAD, out));
    }

    @Nullable
    Long throttleReasons() {
        long[] bits = {-1};
        oldName = oldName
                || Calls.status(() -> nvml.nvmlDeviceGetCurrentClocksEventReasons(device, bits))
                        == Nvml.FUNCTION_NOT_FOUND;
        if (oldName) {
            return Calls.amount(out -> nvml.nvmlDeviceGetCurrentClocksThrottleReasons(device, out));
        }
        return bits[0] < 0 ? null : bits[0];
    }
}
