package org.jobmeter.streams.host;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.LedgerPeriod;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.HostState;
import org.jobmeter.schemas.state.Meter;
import org.jobmeter.schemas.state.Seat;
import org.jobmeter.schemas.state.Span;

/**
 * Charges a host's readings, once each and in order, to its holds and its ledger.
 *
 * <p>A reading is charged when the bridge's progress has passed it and every edge up to it is decided. The time since
 * the reading before is cut wherever a GPU's holders change, and the counter's difference is spread over the pieces.
 */
public final class HostAccount {
    /** Deciding on a reading can take those up to the first that is more than this much later. */
    public static final long LOOKAHEAD_MS = Seating.SEARCH_MS;
    /** The holds given must include all that start up to this long after the last reading. */
    public static final long REACH_MS = Edges.REACH_MS;

    private static final long LEDGER_EVERY_MS = Duration.ofMinutes(5).toMillis();
    private static final long TOTALS_EVERY_MS = Duration.ofMinutes(1).toMillis();

    private static final long EVERY_READING_MS = Duration.ofSeconds(15).toMillis();
    private static final long YOUNG_MS = Duration.ofMinutes(10).toMillis();

    private final HostState host;
    private final List<Hold> holds;
    private final GpuRules rules;
    private final Seating seating;
    private final Ledger ledger;
    private final Map<String, Hold> toTell = new LinkedHashMap<>();
    private boolean ledgerDue;

    /** The state and the holds, which are in order of their start, are changed in place. */
    public HostAccount(HostState host, List<Hold> holds, GpuRules rules, Consumer<LedgerPeriod> periods) {
        this.host = host;
        this.holds = new ArrayList<>(holds);
        this.rules = rules;
        seating = new Seating(rules.numbering());
        ledger = new Ledger(host, periods);
    }

    /**
     * Charges as many of the readings as can be.
     *
     * @param last no reading or event follows these
     */
    public void advance(List<Moment> readings, long progressMs, boolean last) {
        Edges edges = new Edges(holds, progressMs, last);
        for (int next = 0; next < readings.size(); next++) {
            List<Moment> ahead = readings.subList(next, readings.size());
            edges.decide(ahead);
            Moment moment = ahead.get(0);
            if (!edges.areKnownUpTo(ahead)) {
                return;
            }
            List<Hold> touched = holds.stream()
                    .filter(hold -> Holds.fromMs(hold) <= moment.atMs())
                    .toList();
            if (!touched.stream().allMatch(hold -> seating.identify(hold, ahead, last))) {
                return;
            }
            charge(moment, touched, false);
        }
    }

    /** Gives up waiting for the bridge: the readings' energy goes to no run. */
    public void abandon(List<Moment> readings) {
        readings.forEach(moment -> charge(moment, List.of(), true));
    }

    /** The holds whose totals the job stage should get: those that have closed, and running ones now and then. */
    public Collection<Hold> toTell() {
        return toTell.values();
    }

    /** Whether an open hold has an end, or has only just begun. */
    public boolean isAtAnEdge() {
        return holds.stream()
                .anyMatch(hold -> hold.getEnd() != null || host.getCursorMs() - Holds.fromMs(hold) < EVERY_READING_MS);
    }

    /** The younger a run is, the more its live report changes. */
    private boolean isNews(Hold hold, Interval interval) {
        long ageMs = interval.toMs() - Holds.fromMs(hold);
        return hold.getEnd() != null
                || ageMs < EVERY_READING_MS
                || crosses(interval, ageMs < YOUNG_MS ? TOTALS_EVERY_MS : LEDGER_EVERY_MS);
    }

    /** Publishes the open periods if a hold has closed or some minutes have passed. */
    public void publishLedgerIfDue() {
        if (ledgerDue) {
            publishLedger();
        }
    }

    public void publishLedger() {
        host.getMeters().forEach(ledger::publish);
    }

    private void charge(Moment moment, List<Hold> touched, boolean blind) {
        boolean first = host.getCursorMs() == 0;
        boolean rebooted =
                !first && !Objects.equals(host.getBootId(), moment.sample().getBootId());
        Interval interval = new Interval(first ? moment.atMs() : host.getCursorMs(), moment, rebooted, blind);
        List<Hold> current = touched.stream()
                .filter(hold -> Holds.toMs(hold) > interval.fromMs() || Holds.toMs(hold) == interval.toMs())
                .toList();
        forgetCountersOfAnotherDriver(moment.sample());
        chargeGpus(interval, current);
        if (!blind || rebooted) {
            JobCharge.apply(host, interval, current);
        }
        current.forEach(hold -> chargeTime(hold, interval));
        host.setCursorMs(moment.atMs());
        host.setBootId(moment.sample().getBootId());

        touched.forEach(hold -> hold.setClosed(Holds.toMs(hold) <= moment.atMs()));
        touched.stream().filter(hold -> isNews(hold, interval)).forEach(hold -> toTell.put(hold.getRunId(), hold));
        ledgerDue |= holds.removeIf(Hold::getClosed) || crosses(interval, LEDGER_EVERY_MS);
    }

    /** A counter that began again while the driver was let go may have passed its old value since, and not show it. */
    private void forgetCountersOfAnotherDriver(NodeSample sample) {
        boolean letGo = sample.getDriverState() == DriverState.ABSENT || sample.getDriverState() == DriverState.PAUSED;
        if (letGo
                || (sample.getDriverVersion() != null
                        && !sample.getDriverVersion().equals(host.getDriverVersion()))) {
            for (Meter meter : host.getMeters()) {
                meter.setCounterMillijoules(null);
                meter.setEccCorrected(null);
                meter.setEccUncorrected(null);
            }
            host.setDriverVersion(sample.getDriverVersion());
        }
    }

    /** Each host has its own phase, so that a cluster's totals do not all come at once. */
    private boolean crosses(Interval interval, long everyMs) {
        long phaseMs = Math.floorMod(host.getHost().hashCode() * 7919L, everyMs);
        return (interval.fromMs() + phaseMs) / everyMs != (interval.toMs() + phaseMs) / everyMs;
    }

    private void chargeGpus(Interval interval, List<Hold> current) {
        Map<String, List<Holder>> holders = new HashMap<>();
        for (Hold hold : current) {
            for (Seat seat : hold.getSeats()) {
                Holder holder = new Holder(hold, seat);
                if (seat.getGpuUuid() != null) {
                    holders.computeIfAbsent(seat.getGpuUuid(), unused -> new ArrayList<>())
                            .add(holder);
                } else {
                    long heldMs =
                            Math.min(interval.toMs(), holder.toMs()) - Math.max(interval.fromMs(), holder.fromMs());
                    SeatCharge.time(seat, Math.max(0, heldMs), seat.getNominalShare());
                }
            }
        }
        Map<String, GpuReading> readings = new HashMap<>();
        interval.end()
                .reading()
                .getGpus()
                .forEach(gpu -> readings.put(interval.end().gpu(gpu).getUuid(), gpu));
        for (Meter meter : meters(interval.end().sample().getGpus(), holders.keySet())) {
            GpuReading reading = readings.get(meter.getGpuUuid());
            if (interval.ms() == 0) {
                Energy.of(meter, reading, interval).remember(meter, reading, interval);
                Optional.ofNullable(reading)
                        .map(GpuReading::getHealth)
                        .ifPresent(health -> HealthCharge.of(meter, health));
            } else {
                List<Holder> candidates = holders.getOrDefault(meter.getGpuUuid(), List.of());
                new GpuCharge(meter, reading, interval, candidates, ledger, rules).apply();
            }
        }
    }

    /**
     * A meter for every GPU in the inventory. One that has left it is kept while it is held and until its period is
     * over, so that the period goes on if the GPU comes back.
     */
    private List<Meter> meters(List<Gpu> inventory, Set<String> held) {
        Map<String, Meter> known = new LinkedHashMap<>();
        host.getMeters().forEach(meter -> known.put(meter.getGpuUuid(), meter));
        List<Meter> present = new ArrayList<>();
        for (Gpu gpu : inventory) {
            Meter meter = known.remove(gpu.getUuid());
            present.add(
                    meter != null
                            ? meter
                            : Meter.newBuilder()
                                    .setGpuUuid(gpu.getUuid())
                                    .setModel(gpu.getModel())
                                    .build());
        }
        List<Meter> kept = new ArrayList<>();
        for (Meter absent : known.values()) {
            LedgerPeriod period = absent.getPeriod();
            if (held.contains(absent.getGpuUuid())) {
                present.add(absent);
            } else if (period != null
                    && Ledger.periodEndMs(period.getPeriodStart().toEpochMilli()) > host.getCursorMs()) {
                absent.setHoldersChanged(true);
                ledger.publish(absent);
                kept.add(absent);
            } else {
                ledger.publish(absent);
            }
        }
        host.setMeters(Stream.concat(present.stream(), kept.stream()).toList());
        return present;
    }

    private static void chargeTime(Hold hold, Interval interval) {
        long fromMs = Math.max(interval.fromMs(), Holds.fromMs(hold));
        long toMs = Math.min(interval.toMs(), Holds.toMs(hold));
        List<Span> spans = hold.getAccounted();
        if (!spans.isEmpty() && spans.get(spans.size() - 1).getToMs() == fromMs) {
            spans.get(spans.size() - 1).setToMs(toMs);
        } else {
            spans.add(new Span(fromMs, toMs));
        }
        hold.setCoveredMs(hold.getCoveredMs() + (interval.isGap() ? 0 : toMs - fromMs));
    }
}
