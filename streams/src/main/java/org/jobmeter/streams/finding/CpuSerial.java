package org.jobmeter.streams.finding;

import java.util.Optional;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** It used one core of several. */
final class CpuSerial implements Rule {
    private static final double LEAST = 0.7;
    private static final double MOST = 1.05;

    @Override
    public String code() {
        return "CPU_SERIAL";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        double busy = run.busyCores().orElse(0);
        if (!CpuLowEfficiency.mayShrink(run, plan, 1)
                || plan.hosts > 1
                || busy < LEAST
                || busy > MOST
                || run.mostBusyCores().orElse(busy) > 1.5
                || plan.coresFor(1) > 1) {
            return Optional.empty();
        }
        plan.setCores(1);
        return new Draft(
                        Severity.WARNING,
                        "one core used of several",
                        "It kept %s of its %s cores busy: the program seems to be serial."
                                .formatted(Units.decimal(busy, 1), run.report().getCores()))
                .figure("busy_cores", busy)
                .advise("Ask for 1 core, or tell the program to use more.", Plan.Part.CORES);
    }
}
