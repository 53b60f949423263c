package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.state.Edge;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.HoldNotice;
import org.jobmeter.schemas.state.Seat;
import org.jspecify.annotations.Nullable;

/** Opens, changes and ends holds as the scheduler's events say. Repeating a notice changes nothing. */
public final class Holds {
    private Holds() {}

    /**
     * Applies a notice to its hold, which it opens if there is none.
     *
     * @param floorMs how far the host may have been accounted already; nothing before it moves
     */
    public static Hold apply(@Nullable Hold existing, HoldNotice notice, long floorMs) {
        Hold hold = existing == null ? open(notice, floorMs) : existing;
        switch (notice.getKind()) {
            case RESIZED -> resize(hold, notice, floorMs);
            case RESUMED -> resume(hold, notice.getAtMs());
            case ENDED, FINISHED -> {
                if (hold.getEnd() == null) {
                    hold.setEnd(new Edge(notice.getAtMs(), floorMs, false, null, null));
                }
            }
            default -> {}
        }
        learnIds(hold, notice.getGpus());
        return hold;
    }

    /** Ends a hold whose run a census has missed, and returns whether that is news. */
    public static boolean endByCensus(Hold hold, long censusMs, long floorMs) {
        boolean news = hold.getEnd() == null && hold.getStart().getScheduledMs() <= censusMs;
        if (news) {
            hold.setEnd(new Edge(censusMs, floorMs, true, null, null));
        }
        return news;
    }

    private static Hold open(HoldNotice notice, long floorMs) {
        boolean gained = notice.getKind() == EventKind.RESIZED;
        return Hold.newBuilder()
                .setCluster(notice.getCluster())
                .setRunId(notice.getRunId())
                .setJobId(notice.getJobId())
                .setHost(notice.getHost())
                .setNodeJobId(notice.getNodeJobId())
                .setRunStartedMs(notice.getRunStartedMs())
                .setStart(new Edge(gained ? notice.getAtMs() : notice.getRunStartedMs(), floorMs, false, null, null))
                .setOpenCount(notice.getOpenCount())
                .setSeats(notice.getGpus().stream().map(Holds::seat).collect(Collectors.toCollection(ArrayList::new)))
                .build();
    }

    static Seat seat(GpuGrant grant) {
        return Seat.newBuilder()
                .setGrant(grant)
                .setNominalShare(requireNonNullElse(grant.getShare(), 1.0))
                .build();
    }

    private static void resize(Hold hold, HoldNotice notice, long floorMs) {
        if (notice.getAtMs() <= hold.getResizedMs()) {
            return;
        }
        hold.setResizedMs(notice.getAtMs());
        long atMs = Math.max(notice.getAtMs(), floorMs);
        List<GpuGrant> gained = new ArrayList<>(notice.getGpus());
        for (Seat seat : hold.getSeats()) {
            if (seat.getReleasedMs() == null && !gained.remove(seat.getGrant())) {
                seat.setReleasedMs(atMs);
            }
        }
        for (GpuGrant grant : gained) {
            Seat seat = seat(grant);
            seat.setAddedMs(atMs);
            hold.getSeats().add(seat);
        }
    }

    private static void resume(Hold hold, long atMs) {
        if (!hold.getResumedMs().contains(atMs)) {
            hold.setResumedMs(Stream.concat(hold.getResumedMs().stream(), Stream.of(atMs))
                    .sorted()
                    .toList());
        }
    }

    /** A scheduler may give the count first and the ids in a later event. */
    private static void learnIds(Hold hold, List<GpuGrant> grants) {
        List<Seat> seats = hold.getSeats();
        if (seats.size() == grants.size()
                && seats.stream().allMatch(seat -> !isNamed(seat.getGrant()) && seat.getGpuUuid() == null)
                && grants.stream().allMatch(Holds::isNamed)) {
            IntStream.range(0, seats.size()).forEach(i -> seats.set(i, seat(grants.get(i))));
        }
    }

    static boolean isNamed(GpuGrant grant) {
        return grant.getId() != null || grant.getUuid() != null;
    }

    /** Where the hold starts; the far future while that is undecided. */
    static long fromMs(Hold hold) {
        return requireNonNullElse(hold.getStart().getAtMs(), Long.MAX_VALUE);
    }

    /** Where the hold ends; the far future while that is unknown or undecided. */
    static long toMs(Hold hold) {
        Edge end = hold.getEnd();
        return end == null ? Long.MAX_VALUE : requireNonNullElse(end.getAtMs(), Long.MAX_VALUE);
    }

    /** The last time that the run resumed up to the given one, or 0. */
    static long lastResumeMs(Hold hold, long atMs) {
        long last = 0;
        for (long resumed : hold.getResumedMs()) {
            last = resumed <= atMs ? resumed : last;
        }
        return last;
    }
}
