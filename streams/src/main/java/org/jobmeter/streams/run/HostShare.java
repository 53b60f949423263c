package org.jobmeter.streams.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.EdgeMethod;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.HostUsage;
import org.jobmeter.schemas.state.Edge;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.Span;
import org.jobmeter.streams.measure.Tallies;
import org.jspecify.annotations.Nullable;

/**
 * A run on one host: what the scheduler gave it, and what the host has measured.
 *
 * @param hold null if the host has sent nothing
 * @param window the time for which the run is charged
 */
record HostShare(HostPlacement placement, @Nullable Hold hold, Span window) {
    private static final Set<EdgeMethod> ON_THE_NODE = EnumSet.of(EdgeMethod.BOUNDARY_SAMPLE, EdgeMethod.CENSUS);

    /** While the run is live, a host's window ends where its totals do. */
    static HostShare of(HostPlacement placement, @Nullable Hold hold, Span scheduled, boolean live) {
        long fromMs = hold == null ? scheduled.getFromMs() : moved(hold.getStart(), scheduled.getFromMs());
        long toMs = scheduled.getToMs();
        if (hold != null && hold.getClosed()) {
            toMs = moved(requireNonNull(hold.getEnd()), toMs);
        } else if (hold != null && live) {
            toMs = throughMs(hold);
        }
        return new HostShare(placement, hold, new Span(fromMs, Math.max(fromMs, toMs)));
    }

    private static long moved(Edge edge, long scheduledMs) {
        return ON_THE_NODE.contains(edge.getMethod()) ? requireNonNull(edge.getAtMs()) : scheduledMs;
    }

    /** How far the host has charged the hold. */
    static long throughMs(Hold hold) {
        List<Span> spans = hold.getAccounted();
        return spans.isEmpty()
                ? hold.getRunStartedMs()
                : spans.get(spans.size() - 1).getToMs();
    }

    String name() {
        return placement.getHost();
    }

    long windowMs() {
        return window.getToMs() - window.getFromMs();
    }

    long coveredMs() {
        return hold == null ? 0 : Math.min(windowMs(), hold.getCoveredMs());
    }

    boolean hasSamples() {
        return hold != null && !hold.getAccounted().isEmpty();
    }

    /** The part of the window between two times for which the host has charged nothing. */
    long unaccountedMs(long fromMs, long toMs) {
        long begin = Math.max(fromMs, window.getFromMs());
        long end = Math.min(toMs, window.getToMs());
        long missingMs = end - begin;
        for (Span span : hold == null ? List.<Span>of() : hold.getAccounted()) {
            missingMs -= Math.max(0, Math.min(end, span.getToMs()) - Math.max(begin, span.getFromMs()));
        }
        return Math.max(0, missingMs);
    }

    HostUsage usage() {
        HostUsage.Builder usage = HostUsage.newBuilder()
                .setHost(name())
                .setCollectorHost(HostName.shortName(name()))
                .setCores(placement.getCores())
                .setWindowStart(Instant.ofEpochMilli(window.getFromMs()))
                .setWindowEnd(Instant.ofEpochMilli(window.getToMs()))
                .setCoverage(requireNonNullElse(Amounts.ratio(coveredMs(), windowMs()), hasSamples() ? 1.0 : 0.0));
        if (hold == null) {
            return usage.build();
        }
        Double meanBytes = Tallies.mean(hold.getMemory());
        return usage.setStartMethod(hold.getStart().getMethod())
                .setEndMethod(hold.getClosed() ? requireNonNull(hold.getEnd()).getMethod() : null)
                .setCpuSeconds(Amounts.ratio(hold.getCpuMicroseconds(), 1e6))
                .setSystemCpuSeconds(Amounts.ratio(hold.getSystemCpuMicroseconds(), 1e6))
                .setCpuWaitSeconds(Amounts.ratio(hold.getCpuWaitMicroseconds(), 1e6))
                .setMemoryPeakBytes(hold.getMemoryPeakBytes())
                .setMemoryAverageBytes(meanBytes == null ? null : Math.round(meanBytes))
                .setMemoryWithCachePeakBytes(hold.getMemoryWithCachePeakBytes())
                .setCachePeakBytes(hold.getCachePeakBytes())
                .setSwapPeakBytes(hold.getSwapPeakBytes())
                .setOomKills(hold.getOomKills())
                .setProcesses(hold.getProcesses())
                .setThreads(hold.getThreads())
                .build();
    }
}
