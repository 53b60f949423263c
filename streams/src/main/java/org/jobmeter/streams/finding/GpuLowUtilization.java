package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** GPUs that worked did little. One that lags behind busy ones is a hint. */
final class GpuLowUtilization implements Rule {
    /** Fewer GPUs are suggested as far as leaves them this busy, in percent. */
    private static final double AIM = 60;

    @Override
    public String code() {
        return "GPU_LOW_UTILIZATION";
    }

    @Override
    public boolean appliesLive() {
        return true;
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        double least = 100 * run.limits().gpuUtilization();
        // A share of a GPU is meant for light work, and MIG has no utilization.
        List<GpuUsage> used = run.measuredGpus().stream()
                .filter(gpu -> !run.isIdle(gpu)
                        && gpu.getMigUuid() == null
                        && gpu.getGpuHours() * 3600 > 0.9 * gpu.getSeconds())
                .toList();
        List<GpuUsage> low =
                used.stream().filter(gpu -> Case.percent(gpu) < least).toList();
        if (low.isEmpty() || !run.showsItsNeeds()) {
            return Optional.empty();
        }
        double mean = Case.meanPercent(used);
        if (mean >= least) {
            return new Draft(
                            Severity.HINT,
                            "uneven GPU use",
                            "%s of its %s GPUs worked only %s of the time; the mean of all was %s."
                                    .formatted(
                                            low.size(),
                                            used.size(),
                                            Units.percent(Case.meanPercent(low)),
                                            Units.percent(mean)))
                    .figure("utilization_percent", Case.meanPercent(low))
                    .advise("See whether the work is divided evenly.");
        }
        Draft draft = new Draft(
                        Severity.WARNING,
                        "GPUs mostly idle",
                        "Its %s%s worked %s of the time."
                                .formatted(
                                        Units.count(used.size(), "GPU"),
                                        used.size() < run.report().getGpus().size() ? " in use" : "",
                                        Units.percent(mean)))
                .figure("utilization_percent", mean);
        String feed =
                "Feed the GPU faster: larger batches, more workers for loading data, or the preparation in a job without GPUs.";
        int enough = plan.hosts
                * Plan.ceiling(
                        Math.max((int) Math.ceil(used.size() * mean / AIM), gpusForMemory(run, used)), plan.hosts);
        if (run.isLive() || enough >= used.size()) {
            return draft.advise(used.size() == 1 ? feed : feed + " Or try fewer GPUs.");
        }
        plan.gpus = enough;
        plan.slowDown(run.seconds() * used.size() * mean / 100 / enough);
        return draft.advise(
                "The work and its memory fit on " + Units.count(enough, "GPU") + ". " + feed, Plan.Part.GPUS);
    }

    /** All of them, unless the memory of each is known. */
    private static int gpusForMemory(Case run, List<GpuUsage> used) {
        double filled = 0;
        for (GpuUsage gpu : used) {
            Long peak = gpu.getMemoryPeakBytes();
            filled += requireNonNullElse(
                    Amounts.ratio(peak == null ? null : run.withHeadroom(peak), gpu.getMemoryTotalBytes()),
                    (double) used.size());
        }
        return Math.max(1, (int) Math.ceil(filled));
    }
}
