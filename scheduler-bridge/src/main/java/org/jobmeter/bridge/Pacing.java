package org.jobmeter.bridge;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.JobEvent;

/**
 * When a bridge polls next, and whether its progress is worth sending. A report waits for progress past the whole second
 * in which its run ended, and a poll's progress is the last whole second before it.
 */
final class Pacing {
    /** A scheduler cuts its times to whole seconds, so an event just after a poll can bear a time before it. */
    static final Duration TRAIL = Duration.ofMillis(100);

    /** Where in its second a poll is best begun. */
    private static final long PHASE_MS = TRAIL.toMillis() + 10;

    private static final long SECOND_MS = 1_000;

    /** Progress costs two transactions. So long after an event nothing waits for it, and it is sent this seldom. */
    private static final long QUIET_MS = 10_000;

    private Instant latestEnd = Instant.EPOCH;
    private boolean heard = true;
    private long heardMs;
    private long sentMs;

    void hear(List<JobEvent> events) {
        for (JobEvent event : events) {
            heard = true;
            boolean isEnd = event.getKind() == EventKind.ENDED || event.getKind() == EventKind.FINISHED;
            if (isEnd && event.getAt().isAfter(latestEnd)) {
                latestEnd = event.getAt();
            }
        }
    }

    /** Asked once after each poll, with the time of a clock that never jumps. */
    boolean isProgressDue(long steadyMs) {
        heardMs = heard ? steadyMs : heardMs;
        heard = false;
        boolean due = steadyMs - heardMs < QUIET_MS || steadyMs - sentMs >= QUIET_MS;
        sentMs = due ? steadyMs : sentMs;
        return due;
    }

    /** The interval, or half of it while a report waits, ending where a whole second has just become progress. */
    Duration pause(Duration interval, Instant now, Instant reached) {
        boolean awaited = reached.isBefore(latestEnd) && latestEnd.isBefore(now);
        latestEnd = awaited ? latestEnd : Instant.EPOCH;
        long pauseMs = interval.toMillis() / (awaited ? 2 : 1);
        long lateMs = Math.floorMod(now.toEpochMilli() + pauseMs - PHASE_MS + SECOND_MS / 2, SECOND_MS) - SECOND_MS / 2;
        return Duration.ofMillis(pauseMs < SECOND_MS ? pauseMs : pauseMs - lateMs);
    }
}
