package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** It, or one of its processes, was killed for lack of memory. How much more it wanted cannot be seen. */
final class MemoryExhausted implements Rule {
    private static final int GROWTH = 2;

    @Override
    public String code() {
        return "MEMORY_EXHAUSTED";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        if (!applies(run.report())) {
            return Optional.empty();
        }
        Long requested = run.report().getMemoryRequestedBytes();
        long had = Math.max(
                run.neededHostBytes().orElse(0),
                requireNonNullElse(requested, 0L)
                        / Math.max(1, run.report().getHosts().size()));
        String who = run.report().getState() == JobState.OUT_OF_MEMORY ? "It was" : "Some of its processes were";
        Draft draft = new Draft(
                Severity.CRITICAL,
                "out of memory",
                who + " killed for lack of memory"
                        + (requested == null ? "." : ", with " + Units.bytes(requested) + " requested."));
        if (had == 0) {
            return draft.advise("Ask for more memory.");
        }
        plan.setHostBytes(GROWTH * had);
        return draft.figure("memory_had_bytes", (double) had)
                .advise(
                        "Try " + Units.bytes(plan.totalBytes(GROWTH * had))
                                + " in all; the next report will tell how much it needs.",
                        Plan.Part.MEMORY);
    }

    static boolean applies(JobReport report) {
        return report.getState() == JobState.OUT_OF_MEMORY
                || report.getHostUsage().stream().anyMatch(host -> requireNonNullElse(host.getOomKills(), 0L) > 0);
    }
}
