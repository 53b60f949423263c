package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Source;
import org.jobmeter.schemas.Units;

/** It reserved memory that it did not use. Only a run that came to its end has shown its peak. */
final class MemoryOverRequested implements Rule {
    /** A request that would stay above this share of the present one is left alone. */
    private static final double WORTHWHILE = 0.8;

    @Override
    public String code() {
        return "MEMORY_OVER_REQUESTED";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        JobReport report = run.report();
        Double efficiency = report.getMemoryEfficiency();
        if (efficiency == null
                || efficiency >= run.limits().memoryUse()
                || !run.isCompleted()
                || !run.isLongEnough()
                || MemoryExhausted.applies(report)
                || run.neededHostBytes().isEmpty()
                || (report.getMemorySource() == Source.COLLECTOR && !run.isCovered())) {
            return Optional.empty();
        }
        long requested = requireNonNull(report.getMemoryRequestedBytes());
        long peak = requireNonNull(report.getMemoryPeakBytes());
        long needed = run.withHeadroom(run.neededHostBytes().getAsLong());
        if (requested - peak <= run.limits().leastMemoryBytes() || plan.totalBytes(needed) > WORTHWHILE * requested) {
            return Optional.empty();
        }
        plan.setHostBytes(needed);
        return new Draft(
                        Severity.WARNING,
                        "too much memory requested",
                        "It used %s of the %s that it asked for, and kept %s from other jobs."
                                .formatted(Units.bytes(peak), Units.bytes(requested), Units.bytes(requested - peak)))
                .figure("memory_peak_bytes", (double) peak)
                .figure("unused_bytes", (double) (requested - peak))
                .advise("Ask for " + Units.bytes(plan.totalBytes(needed)) + " in all.", Plan.Part.MEMORY);
    }
}
