package org.jobmeter.streams.finding;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jobmeter.schemas.Scheduler;

/** A scheduler's way to say each part of a plan. Names that a job or a node gave are used only if they are plain. */
interface Syntax {
    Pattern PLAIN = Pattern.compile("[\\w.+-]+");

    List<String> cores(Plan plan);

    List<String> gpus(Plan plan);

    String memory(Plan plan, long amount, char unit);

    String time(long hours, long minutes);

    String exclusion(List<String> hosts);

    static List<String> lines(Plan plan, Set<Plan.Part> parts) {
        if (!plan.run.isScheduled()) {
            return List.of();
        }
        Syntax syntax = plan.run.report().getScheduler() == Scheduler.LSF ? new LsfSyntax() : new SlurmSyntax();
        return parts.stream()
                .flatMap(part -> lines(syntax, plan, part).stream())
                .toList();
    }

    private static List<String> lines(Syntax syntax, Plan plan, Plan.Part part) {
        return switch (part) {
            case CORES -> syntax.cores(plan);
            case GPUS -> syntax.gpus(plan);
            case MEMORY -> {
                long mebibytes = plan.memoryFigure() >> 20;
                yield List.of(
                        mebibytes % 1024 == 0
                                ? syntax.memory(plan, mebibytes >> 10, 'G')
                                : syntax.memory(plan, mebibytes, 'M'));
            }
            case TIME -> List.of(syntax.time(plan.limitSeconds() / 3600, plan.limitSeconds() / 60 % 60));
            case EXCLUSION -> {
                List<String> hosts =
                        plan.excluded.stream().filter(PLAIN.asMatchPredicate()).toList();
                yield hosts.isEmpty() ? List.of() : List.of(syntax.exclusion(hosts));
            }
            case THREADS ->
                List.of("export OMP_NUM_THREADS=" + Math.max(1, plan.cores() / Math.max(plan.hosts, plan.tasks())));
        };
    }
}
