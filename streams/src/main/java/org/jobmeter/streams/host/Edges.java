package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jobmeter.schemas.EdgeMethod;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.state.Edge;
import org.jobmeter.schemas.state.Hold;
import org.jspecify.annotations.Nullable;

/**
 * Moves the scheduler's starts and ends to the collector's boundary samples. Every decision waits until no reading
 * or event that is still to come could change it, so the result does not depend on the order of their arrival.
 */
final class Edges {
    static final long REACH_MS = 5_000;
    /** Schedulers cut their times to these, so a run can go on for one after its end. */
    private static final long WHOLE_SECOND_MS = 1_000;

    private final List<Hold> holds;
    private final long progressMs;
    private final boolean last;

    /** With {@code last}, nothing more is to come. The holds are in order of their start. */
    Edges(List<Hold> holds, long progressMs, boolean last) {
        this.holds = holds;
        this.progressMs = progressMs;
        this.last = last;
    }

    /** Decides what can be decided from the readings that are not yet charged. */
    void decide(List<Moment> ahead) {
        Map<String, Hold> earlier = new HashMap<>();
        for (Hold hold : holds) {
            Hold predecessor = hold.getNodeJobId() == null ? null : earlier.put(hold.getNodeJobId(), hold);
            if (hold.getStart().getAtMs() == null) {
                decideStart(hold, predecessor, ahead);
            }
            Edge end = hold.getEnd();
            if (end != null && end.getAtMs() == null && hold.getStart().getAtMs() != null) {
                if (end.getInferred()) {
                    inferEnd(hold, end, ahead);
                } else {
                    decideEnd(hold, end, ahead);
                }
            }
        }
    }

    private void decideStart(Hold hold, @Nullable Hold predecessor, List<Moment> ahead) {
        Edge start = hold.getStart();
        Edge before = predecessor == null ? null : predecessor.getEnd();
        if (before != null && before.getInferred()) {
            before = null; // Its census may as well come after this start has been decided.
        }
        if (before != null && before.getAtMs() == null) {
            return;
        }
        long notBeforeMs = before == null ? 0 : requireNonNullElse(before.getAtMs(), 0L);
        Optional<Moment> boundary = withinReach(start, ahead)
                .filter(moment -> moment.atMs() >= notBeforeMs && moment.shows(hold, JobReading::getStarted))
                .findFirst();
        if (boundary.isPresent()) {
            settle(start, boundary.get().atMs(), EdgeMethod.BOUNDARY_SAMPLE);
        } else if (hold.getNodeJobId() == null || isPassed(start.getScheduledMs() + REACH_MS, ahead)) {
            settleAsScheduled(start, 0);
        }
    }

    /** A job's cgroup can come and go with its steps: the end is the first that no further step of the run follows. */
    private void decideEnd(Hold hold, Edge end, List<Moment> ahead) {
        long fromMs = Holds.fromMs(hold);
        long lastStepMs = end.getScheduledMs() + WHOLE_SECOND_MS;
        if (hold.getNodeJobId() == null) {
            settleAsScheduled(end, fromMs);
            return;
        }
        if (!isPassed(lastStepMs, ahead) || (progressMs < lastStepMs - 1 && !last)) {
            return;
        }
        long successorMs = holds.stream()
                .filter(other -> other.getRunStartedMs() > hold.getRunStartedMs()
                        && hold.getNodeJobId().equals(other.getNodeJobId()))
                .mapToLong(Hold::getRunStartedMs)
                .min()
                .orElse(Long.MAX_VALUE);
        long steppedMs = ahead.stream()
                .takeWhile(moment -> moment.atMs() < Math.min(lastStepMs, successorMs))
                .filter(moment -> moment.shows(hold, job -> job.getStarted() && !job.getEnded()))
                .mapToLong(moment -> moment.atMs() + 1)
                .reduce(fromMs, Math::max);
        Optional<Moment> boundary = withinReach(end, ahead)
                .filter(moment -> moment.atMs() >= steppedMs && moment.shows(hold, JobReading::getEnded))
                .findFirst();
        if (boundary.isPresent()) {
            settle(end, boundary.get().atMs(), EdgeMethod.BOUNDARY_SAMPLE);
        } else if (isPassed(end.getScheduledMs() + REACH_MS, ahead)) {
            settleAsScheduled(end, fromMs);
        }
    }

    /** With no finish event, the hold ends where the node stops showing the job. */
    private void inferEnd(Hold hold, Edge end, List<Moment> ahead) {
        long shownMs = Math.max(Holds.fromMs(hold), end.getFloorMs());
        for (Moment moment : ahead) {
            if (moment.atMs() > end.getScheduledMs()) {
                settle(end, shownMs, EdgeMethod.CENSUS);
                return;
            }
            if (moment.atMs() >= Holds.fromMs(hold)
                    && moment.atMs() > end.getFloorMs() - REACH_MS
                    && moment.shows(hold, JobReading::getEnded)) {
                settle(end, moment.atMs(), EdgeMethod.CENSUS);
                return;
            }
            if (moment.atMs() > shownMs && !moment.shows(hold, job -> true)) {
                settle(end, shownMs, EdgeMethod.CENSUS);
                return;
            }
            shownMs = Math.max(shownMs, moment.atMs());
        }
    }

    /** A boundary sample waits for its event as long as that could move an edge to it, even past the progress. */
    private static Stream<Moment> withinReach(Edge edge, List<Moment> ahead) {
        long earliestMs = Math.max(edge.getScheduledMs() - REACH_MS, edge.getFloorMs() - REACH_MS + 1);
        return ahead.stream()
                .takeWhile(moment -> moment.atMs() <= edge.getScheduledMs() + REACH_MS)
                .filter(moment -> moment.atMs() >= earliestMs);
    }

    private boolean isPassed(long atMs, List<Moment> ahead) {
        return last || (!ahead.isEmpty() && ahead.get(ahead.size() - 1).atMs() > atMs);
    }

    private static void settleAsScheduled(Edge edge, long notBeforeMs) {
        boolean late = edge.getFloorMs() > edge.getScheduledMs();
        settle(edge, Math.max(notBeforeMs, fallbackMs(edge)), late ? EdgeMethod.LATE_EVENT : EdgeMethod.SCHEDULER);
    }

    private static long fallbackMs(Edge edge) {
        return Math.max(edge.getScheduledMs(), edge.getFloorMs());
    }

    private static void settle(Edge edge, long atMs, EdgeMethod method) {
        edge.setAtMs(atMs);
        edge.setMethod(method);
    }

    /** Whether it is known for good who held what up to the first of these readings. */
    boolean areKnownUpTo(List<Moment> ahead) {
        Moment moment = ahead.get(0);
        if (moment.atMs() > progressMs && !last) {
            return false;
        }
        for (Hold hold : holds) {
            Edge end = hold.getEnd();
            // Only the next reading tells whether the newest is where an inferred end lies.
            boolean mayEndHere =
                    !last && ahead.size() == 1 && end != null && end.getInferred() && end.getAtMs() == null;
            if (mayEndHere || blocks(hold, hold.getStart(), moment) || blocks(hold, end, moment)) {
                return false;
            }
        }
        return last
                || progressMs >= moment.atMs() + REACH_MS
                || moment.reading().getJobs().stream().allMatch(job -> isClaimed(job, moment.atMs()));
    }

    private static boolean blocks(Hold hold, @Nullable Edge edge, Moment moment) {
        if (edge == null || edge.getAtMs() != null || edge.getInferred()) {
            return false;
        }
        return moment.atMs() >= fallbackMs(edge)
                || (moment.atMs() >= edge.getScheduledMs() - REACH_MS
                        && moment.shows(hold, job -> job.getStarted() || job.getEnded()));
    }

    private boolean isClaimed(JobReading job, long atMs) {
        Predicate<ToLongFunction<Hold>> claimed = edge -> holds.stream()
                .anyMatch(hold -> job.getNodeJobId().equals(hold.getNodeJobId()) && edge.applyAsLong(hold) == atMs);
        return (!job.getStarted() || claimed.test(Holds::fromMs)) && (!job.getEnded() || claimed.test(Holds::toMs));
    }
}
