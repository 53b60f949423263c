package org.jobmeter.collector.gpu;

import com.sun.jna.Pointer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jobmeter.schemas.MigInstance;
import org.jspecify.annotations.Nullable;

/** The MIG instances of one GPU. A handle can mean another instance after a change, so none is kept. */
record Mig(Nvml nvml, Pointer device) {
    /** The compute slices of the whole GPU; null unless MIG is on. */
    @Nullable
    Integer slices() {
        return Objects.equals(1, Calls.number(out -> nvml.nvmlDeviceGetMigMode(device, out, new int[1])))
                ? Calls.number(out -> nvml.nvmlDeviceGetMaxMigDeviceCount(device, out))
                : null;
    }

    /** Empty slots can lie between the others. */
    List<Pointer> handles(int slices) {
        return IntStream.range(0, slices)
                .mapToObj(slot -> Calls.handle(out -> nvml.nvmlDeviceGetMigDeviceHandleByIndex(device, slot, out)))
                .filter(Objects::nonNull)
                .toList();
    }

    @Nullable
    Integer gpuInstanceId(Pointer instance) {
        return Calls.number(out -> nvml.nvmlDeviceGetGpuInstanceId(instance, out));
    }

    Optional<MigInstance> describe(Pointer instance) {
        String uuid = Calls.text((out, length) -> nvml.nvmlDeviceGetUUID(instance, out, length));
        Integer id = gpuInstanceId(instance);
        Nvml.Attributes attributes = new Nvml.Attributes();
        if (uuid == null
                || id == null
                || !Calls.succeeds(() -> nvml.nvmlDeviceGetAttributes_v2(instance, attributes))) {
            return Optional.empty();
        }
        String name = Calls.text((out, length) -> nvml.nvmlDeviceGetName(instance, out, length));
        return Optional.of(new MigInstance(
                uuid,
                id,
                Calls.number(out -> nvml.nvmlDeviceGetComputeInstanceId(instance, out)),
                name == null || !name.contains("MIG ") ? null : name.substring(name.lastIndexOf(' ') + 1),
                attributes.gpuInstanceSliceCount,
                attributes.memorySizeMB << 20));
    }
}
