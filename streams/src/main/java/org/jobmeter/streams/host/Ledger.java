package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.LedgerAccount;
import org.jobmeter.schemas.LedgerLine;
import org.jobmeter.schemas.LedgerPeriod;
import org.jobmeter.schemas.state.HostState;
import org.jobmeter.schemas.state.Meter;
import org.jspecify.annotations.Nullable;

/** Keeps each GPU's open period, and hands on the periods that are to be published. */
final class Ledger {
    private static final long PERIOD_MS = Duration.ofMinutes(15).toMillis();

    private final HostState host;
    private final Consumer<LedgerPeriod> published;

    Ledger(HostState host, Consumer<LedgerPeriod> published) {
        this.host = host;
        this.published = published;
    }

    static long periodEndMs(long atMs) {
        return (atMs / PERIOD_MS + 1) * PERIOD_MS;
    }

    /** Opens the segment's period if need be, and records the board's own energy in it. */
    void begin(Meter meter, Segment segment, @Nullable Long millijoules) {
        Instant start = Instant.ofEpochMilli(periodEndMs(segment.fromMs()) - PERIOD_MS);
        LedgerPeriod period = meter.getPeriod();
        if (period == null || !period.getPeriodStart().equals(start)) {
            publish(meter);
            period = new LedgerPeriod(
                    host.getCluster(),
                    host.getHost(),
                    meter.getGpuUuid(),
                    meter.getModel(),
                    start,
                    start,
                    null,
                    new ArrayList<>());
            meter.setPeriod(period);
        }
        period.setThrough(Instant.ofEpochMilli(segment.toMs()));
        period.setEnergyMillijoules(Amounts.plus(period.getEnergyMillijoules(), millijoules));
        meter.setUnpublished(true);
    }

    /** Charges energy, which may be unknown, and time on the GPU to a line of the open period. */
    LedgerLine charge(
            Meter meter, LedgerAccount account, @Nullable String runId, @Nullable Long millijoules, double gpuMs) {
        LedgerLine line = line(requireNonNull(meter.getPeriod()).getLines(), account, runId);
        line.setEnergyMillijoules(Amounts.plus(line.getEnergyMillijoules(), millijoules));
        line.setGpuSeconds(line.getGpuSeconds() + gpuMs / 1000);
        line.setUnmeteredGpuSeconds(line.getUnmeteredGpuSeconds() + (millijoules == null ? gpuMs / 1000 : 0));
        return line;
    }

    private static LedgerLine line(List<LedgerLine> lines, LedgerAccount account, @Nullable String runId) {
        for (LedgerLine line : lines) {
            if (line.getAccount() == account && Objects.equals(line.getRunId(), runId)) {
                return line;
            }
        }
        LedgerLine line = new LedgerLine(account, runId, null, 0.0, 0.0, null, false);
        lines.add(line);
        return line;
    }

    /** The period is encoded at once, before it changes again. */
    void publish(Meter meter) {
        LedgerPeriod period = meter.getPeriod();
        if (period != null && meter.getUnpublished()) {
            published.accept(period);
            meter.setUnpublished(false);
        }
    }
}
