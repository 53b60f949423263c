package org.jobmeter.collector.gpu;

import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuReading;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's GPUs. Without a driver there are none, and it looks again whenever the inventory is refreshed. */
public final class Gpus implements AutoCloseable {
    /** The soname: nodes often lack the unversioned file. */
    public static final String LIBRARY = "libnvidia-ml.so.1";

    private static final Logger LOG = LoggerFactory.getLogger(Gpus.class);

    private final String library;
    private @Nullable Nvml nvml;
    private boolean absenceTold;
    private @Nullable String driverVersion;
    private final Map<String, Device> devices = new LinkedHashMap<>();
    /** A GPU stays listed once seen: its absence would hide that it is lost. */
    private final Map<String, Gpu> inventory = new LinkedHashMap<>();

    public Gpus(String library) {
        this.library = library;
        refreshInventory();
    }

    public void refreshInventory() {
        if (nvml == null) {
            nvml = connect();
        }
        Nvml driver = nvml;
        if (driver == null) {
            return;
        }
        driverVersion = Calls.text(driver::nvmlSystemGetDriverVersion);
        int count = requireNonNullElse(Calls.number(driver::nvmlDeviceGetCount_v2), 0);
        IntStream.range(0, count).forEach(index -> {
            Pointer handle = Calls.handle(out -> driver.nvmlDeviceGetHandleByIndex_v2(index, out));
            String uuid =
                    handle == null ? null : Calls.text((out, size) -> driver.nvmlDeviceGetUUID(handle, out, size));
            if (handle != null && uuid != null) {
                Device device = devices.computeIfAbsent(uuid, unused -> new Device(driver, handle));
                inventory.put(uuid, device.describe(index, uuid));
            }
        });
    }

    private @Nullable Nvml connect() {
        String reason;
        try {
            Nvml driver = Native.load(library, Nvml.class);
            int status = driver.nvmlInit_v2();
            if (status == Nvml.SUCCESS) {
                return driver;
            }
            reason = "the NVIDIA driver does not answer (NVML error " + status + ")";
        } catch (UnsatisfiedLinkError absent) {
            reason = library + " was not found";
        }
        if (!absenceTold) {
            LOG.info("No GPU readings: {}. Measuring CPU and memory only.", reason);
        }
        absenceTold = true;
        return null;
    }

    public DriverState state() {
        return nvml == null ? DriverState.ABSENT : DriverState.READY;
    }

    public @Nullable String driverVersion() {
        return driverVersion;
    }

    public List<Gpu> inventory() {
        return List.copyOf(inventory.values());
    }

    /** Reads the energy counters and nothing else, so that all are read close to the moment of the reading. */
    public void readCounters() {
        devices.values().forEach(Device::readCounter);
    }

    public void poll(long sinceLastPollMs, IntFunction<Optional<String>> jobOfPid) {
        devices.values().forEach(device -> device.poll(sinceLastPollMs, jobOfPid));
    }

    /** The counters last read, and the gauges of the polls since the previous call, in the inventory's order. */
    public List<GpuReading> take() {
        List<GpuReading> readings = new ArrayList<>();
        devices.values().forEach(device -> readings.add(device.take(readings.size())));
        return readings;
    }

    @Override
    public void close() {
        if (nvml != null) {
            nvml.nvmlShutdown();
        }
    }
}
