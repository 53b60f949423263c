package org.jobmeter.streams.finding;

import java.util.Objects;
import java.util.Optional;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** Its limit was far above its run time, which keeps a job out of the gaps between others. */
final class TimeOverRequested implements Rule {
    /** Run times vary more than memory does, as between hosts of different ages. */
    private static final double MARGIN = 2;

    @Override
    public String code() {
        return "TIME_OVER_REQUESTED";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        Long limit = run.request().getTimeLimitSeconds();
        if (limit == null
                || !run.isCompleted()
                || !run.isLongEnough()
                || Objects.equals(run.request().getInteractive(), true)
                || run.seconds() >= run.limits().timeUse() * limit
                || limit - run.seconds() < run.limits().leastTime().toSeconds()
                || Plan.rounded(MARGIN * plan.neededSeconds()) >= limit) {
            return Optional.empty();
        }
        plan.setLimit(MARGIN * plan.neededSeconds());
        return new Draft(
                        Severity.HINT,
                        "too much time requested",
                        "It ran %s of the %s that it asked for."
                                .formatted(Units.duration(run.seconds()), Units.duration(limit.doubleValue())))
                .figure("time_used_fraction", run.seconds() / limit)
                .advise(
                        "A limit of " + Units.duration((double) plan.limitSeconds()) + " lets it start sooner.",
                        Plan.Part.TIME);
    }
}
