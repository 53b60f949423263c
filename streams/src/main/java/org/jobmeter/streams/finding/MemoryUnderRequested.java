package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Pattern;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** It took much more memory than it had asked for, or much with no request at all. */
final class MemoryUnderRequested implements Rule {
    private static final double EXCESS = 1.1;

    /** What sites commonly give each slot unasked. */
    private static final long USUAL_BYTES_PER_CORE = 2L << 30;

    private static final Pattern RESERVATION = Pattern.compile("\\bmem\\s*=");

    @Override
    public String code() {
        return "MEMORY_UNDER_REQUESTED";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        JobReport report = run.report();
        Long peak = report.getMemoryPeakBytes();
        Long requested = report.getMemoryRequestedBytes();
        if (peak == null
                || !run.isLongEnough()
                || MemoryExhausted.applies(report)
                || (requested == null && !askedForNone(run))) {
            return Optional.empty();
        }
        long allowed = requireNonNullElse(requested, USUAL_BYTES_PER_CORE * requireNonNullElse(report.getCores(), 1));
        if (peak < Math.max(EXCESS * allowed, (double) allowed + run.limits().leastMemoryBytes() / 2.0)
                || run.neededHostBytes().isEmpty()) {
            return Optional.empty();
        }
        long needed = run.withHeadroom(run.neededHostBytes().getAsLong());
        plan.setHostBytes(needed);
        return new Draft(
                        Severity.WARNING,
                        "more memory used than requested",
                        "It used %s, and had asked for %s."
                                .formatted(Units.bytes(peak), requested == null ? "none" : Units.bytes(requested)))
                .figure("memory_peak_bytes", (double) peak)
                .advise(
                        "Ask for " + Units.bytes(plan.totalBytes(needed))
                                + " in all, so that the host does not run out.",
                        Plan.Part.MEMORY);
    }

    /** Only the requirement that LSF applied shows that there was no request, and not just an unknown one. */
    private static boolean askedForNone(Case run) {
        String applied = run.request().getEffectiveRequirement();
        return run.report().getScheduler() == Scheduler.LSF
                && applied != null
                && !RESERVATION
                        .matcher(applied + " " + run.request().getRequirement())
                        .find();
    }
}
