package org.jobmeter.collector.gpu;

import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** NVML from its loading to its unloading. All of it runs on the watchdog's thread. */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private final Nvml nvml;
    private final Xids xids;
    private final Gpm.Request request = new Gpm.Request();
    private final Map<String, Device> devices = new LinkedHashMap<>();
    private final Set<Integer> refused = new HashSet<>();

    private Session(Nvml nvml) {
        this.nvml = nvml;
        xids = new Xids(nvml);
    }

    /** Throws a {@link Failure} that says why there is no driver. */
    static Session open(String library) {
        Nvml nvml;
        try {
            nvml = Native.load(library, Nvml.class);
        } catch (UnsatisfiedLinkError absent) {
            throw new Failure(library + " was not found", absent);
        }
        int status = Calls.status(nvml::nvmlInit_v2);
        if (status != Nvml.SUCCESS) {
            Native.getNativeLibrary(nvml).close();
            throw new Failure(
                    switch (status) {
                        case Nvml.DRIVER_NOT_LOADED -> "the NVIDIA driver is not loaded";
                        case Nvml.NO_PERMISSION -> "there is no permission for /dev/nvidiactl";
                        case Nvml.VERSION_MISMATCH ->
                            "the NVIDIA library and the kernel module are of different versions";
                        default -> "the NVIDIA driver does not answer (NVML error " + status + ")";
                    });
        }
        return new Session(nvml);
    }

    @Nullable
    String driverVersion() {
        return Calls.text(nvml::nvmlSystemGetDriverVersion);
    }

    @Nullable
    String libraryVersion() {
        return Calls.text(nvml::nvmlSystemGetNVMLVersion);
    }

    /** Null once the driver has gone. */
    @Nullable
    Integer count() {
        return Calls.number(nvml::nvmlDeviceGetCount_v2);
    }

    /** Finds the GPUs that are new, and returns all. The count includes those whose handle is refused. */
    Collection<Device> discover() {
        int count = requireNonNullElse(count(), 0);
        IntStream.range(0, count).forEach(index -> {
            Pointer handle = Calls.handle(out -> nvml.nvmlDeviceGetHandleByIndex_v2(index, out));
            String uuid = handle == null ? null : Calls.text((out, size) -> nvml.nvmlDeviceGetUUID(handle, out, size));
            if (handle == null || uuid == null) {
                if (refused.add(index)) {
                    LOG.warn("The driver does not show GPU {}: it is lost, or its device file is closed to us.", index);
                }
                return;
            }
            Device known = devices.get(uuid);
            if (known == null || !known.handle().equals(handle)) {
                Optional.ofNullable(known).ifPresent(Device::close);
                Device device = new Device(nvml, handle, index, uuid);
                device.describe();
                xids.register(handle);
                devices.put(uuid, device);
            }
        });
        return devices.values();
    }

    /** An answer for each GPU that gives one, by UUID. */
    <T> Map<String, T> ask(Function<Device, @Nullable T> call) {
        Map<String, T> answers = new LinkedHashMap<>();
        devices.forEach((uuid, device) -> {
            T answer = call.apply(device);
            if (answer != null) {
                answers.put(uuid, answer);
            }
        });
        return answers;
    }

    Map<String, Inspection> inspect() {
        if (!Objects.equals(count(), devices.size())) {
            discover();
        }
        Map<Pointer, Set<Integer>> codes = xids.take();
        return ask(device -> device.inspect(List.copyOf(codes.getOrDefault(device.handle(), Set.of())), request));
    }

    /** Unloads the library too, so that the next session gets the one that an upgrade has installed. */
    void close() {
        devices.values().forEach(Device::close);
        xids.free();
        nvml.nvmlShutdown();
        Native.getNativeLibrary(nvml).close();
    }
}
