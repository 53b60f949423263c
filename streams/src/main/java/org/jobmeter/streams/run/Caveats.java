package org.jobmeter.streams.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jobmeter.schemas.Caveat;
import org.jobmeter.schemas.EdgeMethod;
import org.jobmeter.schemas.state.Edge;
import org.jobmeter.schemas.state.Hold;
import org.jobmeter.schemas.state.Run;
import org.jobmeter.schemas.state.Seat;
import org.jspecify.annotations.Nullable;

/** The doubts that a report has about its own figures. */
final class Caveats {
    /** Power is averaged over a second, and the counter moves in steps: shorter comparisons say nothing. */
    private static final long COMPARE_MS = 5_000;

    private static final double DISAGREEMENT = 0.2;
    private static final int MOST_OF_A_KIND = 16;

    private final List<Caveat> caveats = new ArrayList<>();
    private final Map<String, Integer> counts = new HashMap<>();

    private Caveats() {}

    static List<Caveat> of(Run run, List<HostShare> hosts) {
        Caveats found = new Caveats();
        if (run.getEndedMs() != null && run.getOutcome() == null) {
            found.add(
                    "OUTCOME_UNKNOWN",
                    null,
                    run.getEndInferred()
                            ? "The scheduler no longer lists the run and never told of its end."
                            : "The scheduler has not said how the run ended.");
        }
        for (HostShare host : hosts) {
            Hold hold = host.hold();
            if (run.getEndedMs() != null && !run.getImported() && (hold == null || !hold.getClosed())) {
                found.add("HOST_MISSING", host.name(), "The host's samples have not reached the end of the run.");
            }
            if (hold != null) {
                found.examine(host.name(), hold);
            }
        }
        return found.caveats;
    }

    private void examine(String host, Hold hold) {
        Edge end = hold.getEnd();
        if (hold.getStart().getMethod() == EdgeMethod.LATE_EVENT
                || (end != null && end.getMethod() == EdgeMethod.LATE_EVENT)) {
            add("LATE_EVENT", host, "The start or end became known after its time had been charged; no energy moved.");
        }
        for (String gpu : hold.getStrayGpus()) {
            add("GPU_MISMATCH", host, "The job's processes ran on " + gpu + ", which the scheduler did not give it.");
        }
        hold.getSeats().forEach(seat -> examine(host, hold, seat));
    }

    private void examine(String host, Hold hold, Seat seat) {
        String gpu = seat.getGpuUuid();
        if (gpu == null) {
            if (hold.getClosed()) {
                add("GPU_UNIDENTIFIED", host, "One of the run's GPUs is not among those that the host has shown.");
            }
            return;
        }
        if (seat.getHealth() != null && seat.getHealth().getLost()) {
            add("GPU_LOST", host, "The driver lost " + gpu + " during the run.");
        }
        if (seat.getForeignUse()) {
            add(
                    "GPU_FOREIGN_USE",
                    host,
                    "Processes that are not the job's ran on " + gpu + ", and are in its figures.");
        }
        if (seat.getEvidence().getCounterResets() > 0) {
            add("COUNTER_RESET", host, "The energy counter of " + gpu + " started again during the run.");
        }
        long counter = seat.getComparedCounterMillijoules();
        long power = seat.getComparedPowerMillijoules();
        if (seat.getComparedMs() >= COMPARE_MS && Math.abs(counter - power) > DISAGREEMENT * Math.max(counter, power)) {
            add(
                    "COUNTER_DISAGREES",
                    host,
                    "The counter of %s gives %s J where its power gives %s J."
                            .formatted(gpu, counter / 1000, power / 1000));
        }
    }

    private void add(String code, @Nullable String host, String detail) {
        if (counts.merge(code, 1, Integer::sum) <= MOST_OF_A_KIND) {
            caveats.add(new Caveat(code, host, detail));
        }
    }
}
