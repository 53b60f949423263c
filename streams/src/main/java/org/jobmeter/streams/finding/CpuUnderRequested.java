package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** It took cores that it had not asked for, where nothing kept it from them. */
final class CpuUnderRequested implements Rule {
    private static final double EXCESS = 1.2;
    private static final double LEAST_CORES = 0.75;

    @Override
    public String code() {
        return "CPU_UNDER_REQUESTED";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        double busy = run.busyCores().orElse(0);
        int cores = requireNonNullElse(run.report().getCores(), 0);
        if (!run.isScheduled() || !run.isLongEnough() || busy < Math.max(EXCESS * cores, cores + LEAST_CORES)) {
            return Optional.empty();
        }
        plan.setCores(plan.coresFor(busy));
        return new Draft(
                        Severity.WARNING,
                        "more cores used than requested",
                        "It kept %s cores busy, and had asked for %s.".formatted(Units.decimal(busy, 1), cores))
                .figure("busy_cores", busy)
                .advise(
                        "Ask for " + Units.count(plan.cores(), "core") + ", so that it does not slow other jobs.",
                        Plan.Part.CORES);
    }
}
