package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** No GPU did any work, or in a live run, none has for a long while. */
final class GpuUnused implements Rule {

    @Override
    public String code() {
        return "GPU_UNUSED";
    }

    @Override
    public boolean appliesLive() {
        return true;
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        List<GpuUsage> gpus = run.measuredGpus();
        if (gpus.isEmpty() || !run.showsItsNeeds() || !gpus.stream().allMatch(run::isIdle)) {
            return Optional.empty();
        }
        boolean never = gpus.stream().allMatch(Case::isUnused);
        double seconds = never
                ? run.seconds()
                : gpus.stream()
                        .mapToDouble(gpu -> requireNonNullElse(gpu.getIdleTailSeconds(), run.seconds()))
                        .min()
                        .orElseThrow();
        Draft draft = new Draft(
                        Severity.CRITICAL,
                        "idle GPUs",
                        "Its %s did no work %s %s."
                                .formatted(
                                        Units.count(gpus.size(), "GPU"),
                                        never ? "in" : "in the last",
                                        Units.duration(seconds)))
                .figure("idle_seconds", seconds);
        if (run.isLive()) {
            return draft.advise("See whether it is stuck, and end it if it is.");
        }
        // A program that opened a GPU may not start without one.
        if (!gpus.stream().allMatch(gpu -> Objects.equals(gpu.getMemoryPeakBytes(), 0L))) {
            return draft.advise(
                    "See why the program does not compute on the GPU. If it has no need to, remove the GPU request.");
        }
        plan.gpus = 0;
        return draft.advise("Remove the GPU request, or see why the program does not find the GPU.", Plan.Part.GPUS);
    }
}
