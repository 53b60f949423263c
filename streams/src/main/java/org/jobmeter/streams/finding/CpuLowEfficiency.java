package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** It left many of its cores idle. */
final class CpuLowEfficiency implements Rule {

    @Override
    public String code() {
        return "CPU_LOW_EFFICIENCY";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        double busy = run.busyCores().orElse(0);
        double onBusiestHost = run.report().getHostUsage().stream()
                .mapToDouble(host -> requireNonNullElse(host.getCpuSeconds(), 0.0) / run.seconds())
                .max()
                .orElse(0);
        int enough = plan.coresFor(Math.max(busy, onBusiestHost * plan.hosts));
        if (!mayShrink(run, plan, enough)) {
            return Optional.empty();
        }
        plan.setCores(enough);
        double efficiency = requireNonNull(run.report().getCpuEfficiency());
        return new Draft(
                        Severity.WARNING,
                        "idle cores",
                        "It kept %s of its %s cores busy, which is %s."
                                .formatted(Units.decimal(busy, 1), run.report().getCores(), Units.fraction(efficiency)))
                .figure("busy_cores", busy)
                .figure("cpu_efficiency_fraction", efficiency)
                .advise("Ask for about " + Units.count(enough, "core") + ".", Plan.Part.CORES);
    }

    /** Cores that it got beyond its request, as a core's second thread or a whole node, are not for it to give back. */
    static boolean mayShrink(Case run, Plan plan, int to) {
        return run.isScheduled()
                && run.showsItsNeeds()
                && run.busyCores().isPresent()
                && to < Math.min(plan.cores(), requireNonNullElse(run.request().getCores(), Integer.MAX_VALUE))
                && run.busyCores().getAsDouble() < run.limits().cpuEfficiency() * plan.cores()
                && run.waiting().orElse(0) < run.limits().cpuWaiting()
                && !run.mayKeepGpusBusy();
    }
}
