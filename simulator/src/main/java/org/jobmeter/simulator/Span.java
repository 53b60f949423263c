package org.jobmeter.simulator;

/** A time from one millisecond since 1970 up to another. */
public record Span(long fromMs, long toMs) {
    public long ms() {
        return Math.max(0, toMs - fromMs);
    }

    public boolean contains(long atMs) {
        return fromMs <= atMs && atMs < toMs;
    }

    public Span within(Span other) {
        return new Span(Math.max(fromMs, other.fromMs), Math.min(toMs, other.toMs));
    }
}
