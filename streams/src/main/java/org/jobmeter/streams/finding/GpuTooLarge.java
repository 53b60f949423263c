package org.jobmeter.streams.finding;

import java.util.Map;
import java.util.Optional;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** A job on one large GPU needed little of its memory and few of its SMs. */
final class GpuTooLarge implements Rule {
    /** A site has nothing much smaller than a GPU with less memory. */
    private static final long LARGE_BYTES = 30L << 30;

    @Override
    public String code() {
        return "GPU_TOO_LARGE";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        if (run.measuredGpus().size() != 1 || !run.isCompleted() || !run.isLongEnough()) {
            return Optional.empty();
        }
        GpuUsage gpu = run.measuredGpus().get(0);
        Long peak = gpu.getMemoryPeakBytes();
        Long total = gpu.getMemoryTotalBytes();
        Percentages active = gpu.getSmActive();
        if (peak == null
                || total == null
                || active == null
                || Case.isUnused(gpu)
                || total < LARGE_BYTES
                || peak > run.limits().gpuMemory() * total
                || active.getAvg() >= 100 * run.limits().gpuUtilization()) {
            return Optional.empty();
        }
        Draft draft = new Draft(
                        Severity.HINT,
                        "too large a GPU",
                        "It used %s of the GPU's %s, and %s of its SMs."
                                .formatted(Units.bytes(peak), Units.bytes(total), Units.percent(active.getAvg())))
                .figure("memory_peak_bytes", (double) peak)
                .figure("sm_active_percent", active.getAvg());
        long needed = run.withHeadroom(peak);
        Optional<Map.Entry<String, Long>> smaller = run.limits().smallerGpus().entrySet().stream()
                .filter(type -> type.getValue() >= needed && type.getValue() < 0.9 * total)
                .min(Map.Entry.<String, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()));
        if (smaller.isEmpty()) {
            return draft.advise(
                    "A smaller GPU or a MIG instance with " + Units.bytes(needed) + " would do, and may start sooner.");
        }
        plan.gpuType = smaller.get().getKey();
        // It is taken to have SMs in proportion to its memory.
        plan.slowDown(
                run.seconds() * active.getAvg() / 100 * total / smaller.get().getValue());
        return draft.advise("A GPU of type " + plan.gpuType + " would do, and may start sooner.", Plan.Part.GPUS);
    }
}
