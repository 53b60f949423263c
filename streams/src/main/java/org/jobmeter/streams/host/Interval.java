package org.jobmeter.streams.host;

import org.jobmeter.schemas.NodeSample;

/**
 * The time from one reading to the next.
 *
 * @param blind the bridge never said who held what in it
 */
record Interval(long fromMs, Moment end, boolean rebooted, boolean blind) {
    private static final int GAP_INTERVALS = 3;

    long toMs() {
        return end.atMs();
    }

    long ms() {
        return toMs() - fromMs;
    }

    /** Samples are missing, so the gauges at the end do not speak for the whole of it. */
    boolean isGap() {
        return rebooted || isGap(ms() / Math.max(1, end.reading().getMerged()), end.sample());
    }

    static boolean isGap(long ms, NodeSample sample) {
        return ms > (long) GAP_INTERVALS * sample.getIntervalMs();
    }
}
