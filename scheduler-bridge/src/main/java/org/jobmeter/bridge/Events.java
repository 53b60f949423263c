package org.jobmeter.bridge;

import java.time.Instant;
import java.util.List;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jspecify.annotations.Nullable;

/** Makes job events. */
public final class Events {
    private Events() {}

    public static JobEvent of(EventKind kind, Instant at, Job job, @Nullable Placement placement) {
        return new JobEvent(kind, at, job, placement, List.of(), null, null, false);
    }

    public static JobEvent finished(Instant at, Job job, @Nullable Placement placement, Outcome outcome) {
        JobEvent event = of(EventKind.FINISHED, at, job, placement);
        event.setOutcome(outcome);
        return event;
    }

    public static JobEvent because(@Nullable String reason, JobEvent event) {
        event.setReason(reason);
        return event;
    }
}
