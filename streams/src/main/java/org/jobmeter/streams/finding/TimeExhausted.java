package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import java.util.Optional;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** It was killed at its time limit. That is how an interactive session often ends. */
final class TimeExhausted implements Rule {
    private static final int GROWTH = 2;

    @Override
    public String code() {
        return "TIME_EXHAUSTED";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        if (run.report().getState() != JobState.TIMEOUT
                || Objects.equals(run.request().getInteractive(), true)) {
            return Optional.empty();
        }
        plan.setLimit(GROWTH
                * Math.max(plan.neededSeconds(), (double)
                        requireNonNullElse(run.request().getTimeLimitSeconds(), 0L)));
        return new Draft(
                        Severity.CRITICAL,
                        "out of time",
                        "It was killed at its time limit, after " + Units.duration(run.seconds()) + ".")
                .figure("run_seconds", run.seconds())
                .advise(
                        "Ask for more time, if the queue allows it, or have the program save its state and go on in another job.",
                        Plan.Part.TIME);
    }
}
