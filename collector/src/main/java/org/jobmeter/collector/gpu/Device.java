package org.jobmeter.collector.gpu;

import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Pointer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jobmeter.schemas.ComputeMode;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.MigInstance;
import org.jspecify.annotations.Nullable;

/** One GPU: what it is, and its polls since the last reading. A failing call costs only its own value. */
final class Device {
    /** In the order of NVML's numbers. */
    private static final List<ComputeMode> MODES = List.of(
            ComputeMode.SHARED, ComputeMode.EXCLUSIVE_THREAD, ComputeMode.PROHIBITED, ComputeMode.EXCLUSIVE_PROCESS);

    private final Nvml nvml;
    private final Pointer handle;
    private final Processes processes;
    private final Nvml.Utilization rates = new Nvml.Utilization();
    private final Nvml.MemoryV1 memoryV1 = new Nvml.MemoryV1();
    private final Nvml.MemoryV2 memoryV2 = new Nvml.MemoryV2();

    private final GaugeMeter power = new GaugeMeter();
    private final GaugeMeter utilization = new GaugeMeter();
    private final GaugeMeter memoryUtilization = new GaugeMeter();
    private final UseMeter uses = new UseMeter();
    private @Nullable Long memoryUsedBytes;
    private @Nullable Long energyMillijoules;
    private boolean lost;

    private record Memory(long totalBytes, long usedBytes) {}

    Device(Nvml nvml, Pointer handle) {
        this.nvml = nvml;
        this.handle = handle;
        processes = new Processes(nvml, handle);
    }

    Gpu describe(int index, String uuid) {
        Memory memory = memory();
        Gpu gpu = Gpu.newBuilder()
                .setUuid(uuid)
                .setIndex(index)
                .setMinor(Calls.number(out -> nvml.nvmlDeviceGetMinorNumber(handle, out)))
                .setModel(Calls.text((out, length) -> nvml.nvmlDeviceGetName(handle, out, length)))
                .setMemoryTotalBytes(memory == null ? null : memory.totalBytes())
                .build();
        Integer mode = Calls.number(out -> nvml.nvmlDeviceGetComputeMode(handle, out));
        gpu.setComputeMode(mode == null || mode >= MODES.size() ? null : MODES.get(mode));
        int[] minor = new int[1];
        Integer major = Calls.number(out -> nvml.nvmlDeviceGetCudaComputeCapability(handle, out, minor));
        gpu.setComputeCapability(major == null ? null : major + "." + minor[0]);
        if (Objects.equals(1, Calls.number(out -> nvml.nvmlDeviceGetMigMode(handle, out, new int[1])))) {
            Integer slots = Calls.number(out -> nvml.nvmlDeviceGetMaxMigDeviceCount(handle, out));
            gpu.setMigSlices(slots);
            gpu.setMigInstances(IntStream.range(0, requireNonNullElse(slots, 0))
                    .mapToObj(this::migInstance)
                    .flatMap(Optional::stream)
                    .toList());
        }
        return gpu;
    }

    private Optional<MigInstance> migInstance(int slot) {
        Pointer instance = Calls.handle(out -> nvml.nvmlDeviceGetMigDeviceHandleByIndex(handle, slot, out));
        if (instance == null) {
            return Optional.empty();
        }
        String uuid = Calls.text((out, length) -> nvml.nvmlDeviceGetUUID(instance, out, length));
        Integer id = Calls.number(out -> nvml.nvmlDeviceGetGpuInstanceId(instance, out));
        Nvml.Attributes attributes = new Nvml.Attributes();
        if (uuid == null
                || id == null
                || !Calls.succeeds(() -> nvml.nvmlDeviceGetAttributes_v2(instance, attributes))) {
            return Optional.empty();
        }
        return Optional.of(MigInstance.newBuilder()
                .setUuid(uuid)
                .setGpuInstanceId(id)
                .setComputeInstanceId(Calls.number(out -> nvml.nvmlDeviceGetComputeInstanceId(instance, out)))
                .setSlices(attributes.gpuInstanceSliceCount)
                .setMemoryTotalBytes(attributes.memorySizeMB << 20)
                .build());
    }

    void readCounter() {
        long[] counter = {-1};
        int status = Calls.status(() -> nvml.nvmlDeviceGetTotalEnergyConsumption(handle, counter));
        energyMillijoules = status == Nvml.SUCCESS && counter[0] >= 0 ? counter[0] : null;
        lost = status == Nvml.GPU_IS_LOST;
    }

    void poll(long sinceLastPollMs, IntFunction<Optional<String>> jobOfPid) {
        Integer milliwatts = Calls.number(out -> nvml.nvmlDeviceGetPowerUsage(handle, out));
        if (milliwatts != null) {
            power.add(milliwatts / 1000.0, sinceLastPollMs);
        }
        if (Calls.succeeds(() -> nvml.nvmlDeviceGetUtilizationRates(handle, rates))) {
            addPercent(utilization, rates.gpu, sinceLastPollMs);
            addPercent(memoryUtilization, rates.memory, sinceLastPollMs);
        }
        Memory memory = memory();
        if (memory != null) {
            memoryUsedBytes = Math.max(memory.usedBytes(), requireNonNullElse(memoryUsedBytes, 0L));
        }
        List<Processes.Running> running = processes.running();
        if (running != null) {
            uses.add(running, processes.activity(), sinceLastPollMs, jobOfPid);
        }
    }

    private static void addPercent(GaugeMeter meter, int percent, long sinceLastPollMs) {
        if (percent >= 0 && percent <= 100) {
            meter.add(percent, sinceLastPollMs);
        }
    }

    private @Nullable Memory memory() {
        if (Calls.succeeds(() -> nvml.nvmlDeviceGetMemoryInfo_v2(handle, memoryV2)) && memoryV2.used >= 0) {
            return new Memory(memoryV2.total, memoryV2.used);
        }
        if (Calls.succeeds(() -> nvml.nvmlDeviceGetMemoryInfo(handle, memoryV1)) && memoryV1.used >= 0) {
            return new Memory(memoryV1.total, memoryV1.used);
        }
        return null;
    }

    GpuReading take(int position) {
        GpuReading reading = new GpuReading();
        reading.setGpu(position);
        reading.setEnergyMillijoules(energyMillijoules);
        reading.setPowerWatts(power.take());
        reading.setUtilization(utilization.take());
        reading.setMemoryUtilization(memoryUtilization.take());
        reading.setMemoryUsedBytes(memoryUsedBytes);
        reading.setUses(uses.take());
        reading.setMigInstances(List.of());
        reading.setHealth(lost ? GpuHealth.newBuilder().setLost(true).build() : null);
        memoryUsedBytes = null;
        return reading;
    }
}
