package org.jobmeter.collector.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jobmeter.schemas.ComputeMode;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.MigInstance;
import org.jspecify.annotations.Nullable;

/** The calls on one GPU. A failing one costs only its own value. */
final class Device {
    /** In the order of NVML's numbers. */
    private static final List<ComputeMode> MODES = List.of(
            ComputeMode.SHARED, ComputeMode.EXCLUSIVE_THREAD, ComputeMode.PROHIBITED, ComputeMode.EXCLUSIVE_PROCESS);

    private static final long MOST_MILLIWATTS = 10_000_000;

    private record Memory(long totalBytes, long usedBytes) {}

    private final Nvml nvml;
    private final Pointer handle;
    private final Mig mig;
    private final Health health;
    private final Processes processes;
    private final SampleBuffer power;
    private final SampleBuffer utilization;
    private final SampleBuffer memoryUtilization;
    private final boolean hasGpm;
    private final List<Gpm> counters = new ArrayList<>();
    private Gpu gpu;

    Device(Nvml nvml, Pointer handle, int index, String uuid) {
        this.nvml = nvml;
        this.handle = handle;
        mig = new Mig(nvml, handle);
        health = new Health(nvml, handle);
        processes = new Processes(nvml);
        power = new SampleBuffer(nvml, handle, SampleBuffer.POWER, MOST_MILLIWATTS);
        utilization = new SampleBuffer(nvml, handle, SampleBuffer.UTILIZATION, 100);
        memoryUtilization = new SampleBuffer(nvml, handle, SampleBuffer.MEMORY_UTILIZATION, 100);
        hasGpm = Gpm.isSupported(nvml, handle);
        Memory memory = memory(handle);
        int[] minor = new int[1];
        Integer major = Calls.number(out -> nvml.nvmlDeviceGetCudaComputeCapability(handle, out, minor));
        Nvml.PciInfo pci = new Nvml.PciInfo();
        gpu = new Gpu(
                uuid,
                index,
                Calls.number(out -> nvml.nvmlDeviceGetMinorNumber(handle, out)),
                Calls.text((out, length) -> nvml.nvmlDeviceGetName(handle, out, length)),
                memory == null ? null : memory.totalBytes(),
                null,
                major == null ? null : major + "." + minor[0],
                Calls.succeeds(() -> nvml.nvmlDeviceGetPciInfo_v3(handle, pci))
                        ? Native.toString(pci.busId, UTF_8)
                        : null,
                null,
                List.of());
    }

    Pointer handle() {
        return handle;
    }

    Gpu gpu() {
        return gpu;
    }

    boolean hasGpm() {
        return hasGpm;
    }

    /** Asks for what can change while the driver stays loaded: the compute mode and the MIG layout. */
    void describe() {
        Integer mode = Calls.number(out -> nvml.nvmlDeviceGetComputeMode(handle, out));
        Integer slices = mig.slices();
        List<MigInstance> instances = mig.handles(requireNonNullElse(slices, 0)).stream()
                .flatMap(instance -> mig.describe(instance).stream())
                .toList();
        ComputeMode known = mode == null || mode >= MODES.size() ? null : MODES.get(mode);
        boolean laidOutAnew = !Objects.equals(slices, gpu.getMigSlices()) || !instances.equals(gpu.getMigInstances());
        if (laidOutAnew || known != gpu.getComputeMode()) {
            gpu = Gpu.newBuilder(gpu)
                    .setComputeMode(known)
                    .setMigSlices(slices)
                    .setMigInstances(instances)
                    .build();
        }
        if (hasGpm && (laidOutAnew || counters.isEmpty())) {
            close();
            Stream<@Nullable Integer> parts = slices == null
                    ? Stream.<@Nullable Integer>of((Integer) null)
                    : instances.stream().map(MigInstance::getGpuInstanceId).distinct();
            parts.forEach(id -> counters.add(new Gpm(nvml, handle, gpu.getUuid(), id)));
        }
    }

    /** A GPU that is lost keeps the description that it had. */
    Inspection inspect(List<Integer> xids, Gpm.Request request) {
        GpuHealth now = health.read(xids);
        List<Activity> activities = new ArrayList<>();
        if (!now.getLost()) {
            describe();
            counters.forEach(gpm -> activities.addAll(gpm.read(request)));
        }
        return new Inspection(gpu, now, activities);
    }

    @Nullable
    Long energyMillijoules() {
        return Calls.amount(out -> nvml.nvmlDeviceGetTotalEnergyConsumption(handle, out));
    }

    Poll poll() {
        Integer slices = gpu.getMigSlices();
        List<Pointer> parts = slices == null ? List.of(handle) : mig.handles(slices);
        Map<Integer, Long> bytesByInstance = new HashMap<>();
        for (Pointer instance : slices == null ? List.<Pointer>of() : parts) {
            Integer id = mig.gpuInstanceId(instance);
            Memory memory = memory(instance);
            if (id != null && memory != null) {
                bytesByInstance.put(id, memory.usedBytes());
            }
        }
        Memory memory = memory(handle);
        List<Processes.Running> running = processes.running(parts);
        return new Poll(
                power.read(() -> Calls.number(out -> nvml.nvmlDeviceGetPowerUsage(handle, out))),
                slices == null ? utilization.read(() -> rate(0)) : new DoubleSummaryStatistics(),
                slices == null ? memoryUtilization.read(() -> rate(1)) : new DoubleSummaryStatistics(),
                memory == null ? null : memory.usedBytes(),
                health.throttleReasons(),
                running,
                running == null || slices != null ? null : processes.activity(handle),
                bytesByInstance);
    }

    private @Nullable Integer rate(int place) {
        int[] rates = new int[Nvml.UTILIZATION_INTS];
        return Calls.succeeds(() -> nvml.nvmlDeviceGetUtilizationRates(handle, rates)) ? rates[place] : null;
    }

    /** The first version's figure holds what the driver has reserved for itself. */
    private @Nullable Memory memory(Pointer device) {
        long[] second = new long[Nvml.MEMORY_V2_LONGS];
        second[0] = Nvml.MEMORY_V2;
        if (Calls.succeeds(() -> nvml.nvmlDeviceGetMemoryInfo_v2(device, second)) && second[Nvml.MEMORY_V2_USED] >= 0) {
            return new Memory(second[Nvml.MEMORY_V2_TOTAL], second[Nvml.MEMORY_V2_USED]);
        }
        long[] first = new long[Nvml.MEMORY_V1_LONGS];
        if (Calls.succeeds(() -> nvml.nvmlDeviceGetMemoryInfo(device, first)) && first[Nvml.MEMORY_V1_USED] >= 0) {
            return new Memory(first[0], first[Nvml.MEMORY_V1_USED]);
        }
        return null;
    }

    void close() {
        counters.forEach(Gpm::free);
        counters.clear();
    }
}
