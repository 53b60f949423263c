package org.jobmeter.streams.run;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.state.Run;
import org.jobmeter.schemas.state.Span;
import org.jobmeter.schemas.state.Tenure;
import org.jspecify.annotations.Nullable;

/** What the scheduler gave a run over time, up to its end or the present. */
record Allocation(Run run, long startMs, long endMs) {
    /** Every host that the run has had, by short name, as it was first placed. */
    static Map<String, HostPlacement> hosts(Run run) {
        Map<String, HostPlacement> hosts = new LinkedHashMap<>();
        for (Tenure tenure : run.getTenures()) {
            tenure.getPlacement()
                    .getHosts()
                    .forEach(host -> hosts.putIfAbsent(HostName.shortName(host.getHost()), host));
        }
        return hosts;
    }

    /** From when the run first had the host to when it last did. */
    Span span(String shortName) {
        List<Tenure> tenures = run.getTenures();
        if (tenures.size() == 1) {
            return new Span(startMs, endMs);
        }
        int[] with = IntStream.range(0, tenures.size())
                .filter(i -> tenures.get(i).getPlacement().getHosts().stream()
                        .anyMatch(host -> HostName.shortName(host.getHost()).equals(shortName)))
                .toArray();
        return new Span(
                tenure(with[0]).getFromMs(), tenure(with[with.length - 1]).getToMs());
    }

    private Span tenure(int index) {
        List<Tenure> tenures = run.getTenures();
        long toMs = index + 1 < tenures.size() ? tenures.get(index + 1).getFromMs() : endMs;
        return new Span(
                Math.min(endMs, index == 0 ? startMs : tenures.get(index).getFromMs()), Math.min(endMs, toMs));
    }

    @Nullable
    Integer most(Function<Placement, @Nullable Integer> amount) {
        Integer most = null;
        for (Tenure tenure : run.getTenures()) {
            most = Amounts.max(most, amount.apply(tenure.getPlacement()));
        }
        return most;
    }

    /** The scheduler's own total, or else the time between its events. */
    double suspendedSeconds() {
        Outcome outcome = run.getOutcome();
        Double total = outcome == null ? null : outcome.getTotals().getSuspendedSeconds();
        return Math.min(
                (endMs - startMs) / 1000.0, total == null ? suspendedMs(new Span(startMs, endMs)) / 1000.0 : total);
    }

    double runSeconds() {
        return (endMs - startMs) / 1000.0 - suspendedSeconds();
    }

    /** Run time times cores, each tenure with its own. */
    @Nullable
    Double coreSeconds() {
        double coreMs = 0;
        long runningMs = 0;
        for (int i = 0; i < run.getTenures().size(); i++) {
            Integer cores = run.getTenures().get(i).getPlacement().getCores();
            if (cores == null) {
                return null;
            }
            Span span = tenure(i);
            long ms = span.getToMs() - span.getFromMs() - suspendedMs(span);
            coreMs += (double) cores * ms;
            runningMs += ms;
        }
        if (run.getTenures().isEmpty()) {
            return null;
        }
        return runningMs == 0 ? 0 : coreMs / runningMs * runSeconds();
    }

    boolean isSuspended() {
        List<Long> suspended = run.getSuspendedMs();
        return !suspended.isEmpty() && resumeAfter(suspended.get(suspended.size() - 1)) == Long.MAX_VALUE;
    }

    private long suspendedMs(Span within) {
        long total = 0;
        long countedToMs = within.getFromMs();
        for (long suspendedMs : run.getSuspendedMs()) {
            long toMs = Math.min(within.getToMs(), resumeAfter(suspendedMs));
            total += Math.max(0, toMs - Math.max(countedToMs, suspendedMs));
            countedToMs = Math.max(countedToMs, toMs);
        }
        return total;
    }

    private long resumeAfter(long suspendedMs) {
        return run.getResumedMs().stream()
                .filter(resumedMs -> resumedMs >= suspendedMs)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }
}
