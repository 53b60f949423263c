package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** Some GPUs worked, and the others did not. */
final class GpuPartlyUnused implements Rule {
    /** More than a bare context takes. A GPU with more may hold a part of the model. */
    private static final long CONTEXT_BYTES = 1L << 30;

    @Override
    public String code() {
        return "GPU_PARTLY_UNUSED";
    }

    @Override
    public boolean appliesLive() {
        return true;
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        List<GpuUsage> gpus = run.measuredGpus();
        List<GpuUsage> idle = gpus.stream().filter(run::isIdle).toList();
        if (idle.isEmpty() || idle.size() == gpus.size() || !run.showsItsNeeds()) {
            return Optional.empty();
        }
        int used = gpus.size() - idle.size();
        Draft draft = new Draft(
                        Severity.WARNING,
                        "unused GPUs",
                        "Only %s of its %s GPUs %s."
                                .formatted(used, gpus.size(), run.isLive() ? "are at work" : "did any work"))
                .figure("used_gpus", used);
        if (run.isLive()
                || idle.stream().anyMatch(gpu -> requireNonNullElse(gpu.getMemoryPeakBytes(), 0L) > CONTEXT_BYTES)) {
            return draft.advise("A program uses several GPUs only if it is told to. See why this one does not.");
        }
        long mostOnAHost = Collections.max(gpus.stream()
                .filter(gpu -> !run.isIdle(gpu))
                .collect(Collectors.groupingBy(gpu -> Units.text(gpu.getHost()), Collectors.counting()))
                .values());
        plan.gpus = (int) mostOnAHost * plan.hosts;
        return draft.advise(
                "Ask for " + Units.count(plan.gpus, "GPU") + ", or tell the program to use them all.", Plan.Part.GPUS);
    }
}
