package org.jobmeter.streams.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecordBase;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.state.Run;
import org.jobmeter.schemas.state.Tenure;

/** Folds a scheduler's events into a run. Repeating an event, also after later ones, changes nothing. */
public final class Runs {
    private Runs() {}

    public static Run open(JobEvent event) {
        return Run.newBuilder()
                .setRunId(RunId.of(event.getJob()))
                .setJob(event.getJob())
                .setImported(event.getImported())
                .build();
    }

    public static void apply(Run run, JobEvent event) {
        long atMs = event.getAt().toEpochMilli();
        boolean finish = event.getKind() == EventKind.FINISHED;
        boolean latest = finish || (run.getOutcome() == null && atMs >= run.getToldMs());
        if (!run.getJob().equals(event.getJob())) {
            run.setJob(latest ? filled(event.getJob(), run.getJob()) : filled(run.getJob(), event.getJob()));
        }
        if (latest) {
            run.setToldMs(atMs);
            boolean repeatsSubmission = event.getKind() == EventKind.SUBMITTED && event.getReason() == null;
            run.setReason(
                    repeatsSubmission || (finish && event.getReason() == null && run.getEndedMs() != null)
                            ? run.getReason()
                            : event.getReason());
        }
        run.setImported(run.getImported() && event.getImported());
        place(run, event);
        if (!finish && event.getOutcome() != null && run.getEndedMs() == null) {
            run.setOutcome(event.getOutcome());
        }
        switch (event.getKind()) {
            case SUSPENDED -> run.setSuspendedMs(including(run.getSuspendedMs(), atMs));
            case RESUMED -> run.setResumedMs(including(run.getResumedMs(), atMs));
            case ENDED -> {
                if (run.getOutcome() == null) {
                    end(run, atMs, false);
                }
            }
            case FINISHED -> {
                Outcome outcome = requireNonNull(event.getOutcome());
                Outcome known =
                        run.getEndedMs() == null ? null : run.getOutcome(); // How it stood midway is of no use now.
                end(run, atMs, false);
                run.setOutcome(known == null ? outcome : filled(outcome, known));
                if (known != null && outcome.getState() == JobState.UNKNOWN) {
                    requireNonNull(run.getOutcome()).setState(known.getState());
                }
            }
            default -> {}
        }
    }

    public static void end(Run run, long atMs, boolean inferred) {
        run.setEndedMs(atMs);
        run.setEndInferred(inferred);
    }

    /** Every host has passed the end, and the scheduler has said how it ended. */
    public static boolean isComplete(Run run) {
        return run.getOutcome() != null
                && run.getEndedMs() != null
                && (run.getImported()
                        || Set.copyOf(run.getClosedHosts())
                                .containsAll(Allocation.hosts(run).keySet()));
    }

    private static void place(Run run, JobEvent event) {
        Placement placement = event.getPlacement();
        Instant start = requireNonNullElse(event.getJob().getStartedAt(), Instant.EPOCH);
        if (placement == null) {
            return;
        }
        boolean resize = event.getKind() == EventKind.RESIZED;
        long fromMs = (resize ? event.getAt() : start).toEpochMilli();
        List<Tenure> tenures = new ArrayList<>(run.getTenures());
        if (tenures.stream().noneMatch(tenure -> tenure.getFromMs() == fromMs) && (resize || tenures.isEmpty())) {
            tenures.add(new Tenure(fromMs, placement));
            tenures.sort(Comparator.comparingLong(Tenure::getFromMs));
            run.setTenures(tenures);
        } else if (event.getImported() && !resize) { // Each file knows some of it.
            Placement known = tenures.get(0).getPlacement();
            tenures.get(0)
                    .setPlacement(
                            detail(placement) > detail(known) ? filled(placement, known) : filled(known, placement));
        }
    }

    private static long detail(Placement placement) {
        return placement.getHosts().stream()
                .flatMap(host -> host.getGpus().stream())
                .mapToLong(gpu -> gpu.getId() == null ? 1 : 2)
                .sum();
    }

    private static List<Long> including(List<Long> times, long atMs) {
        return Stream.concat(times.stream(), Stream.of(atMs))
                .distinct()
                .sorted()
                .toList();
    }

    /** A copy of the first record, with what it leaves unknown or empty taken from the second. */
    private static <T extends SpecificRecordBase> T filled(T first, T second) {
        T copy = first.getSpecificData().deepCopy(first.getSchema(), first);
        for (Schema.Field field : copy.getSchema().getFields()) {
            Object own = copy.get(field.pos());
            Object other = second.get(field.pos());
            if (own == null || (own instanceof List<?> list && list.isEmpty())) {
                copy.put(field.pos(), other);
            } else if (own instanceof SpecificRecordBase a && other instanceof SpecificRecordBase b) {
                copy.put(field.pos(), filled(a, b));
            }
        }
        return copy;
    }
}
