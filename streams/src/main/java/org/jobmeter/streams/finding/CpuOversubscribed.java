package org.jobmeter.streams.finding;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.SchedulerTotals;
import org.jobmeter.schemas.Severity;
import org.jobmeter.schemas.Units;

/** More threads computed than there were cores. Measured waiting decides; without it, a count of threads is a hint. */
final class CpuOversubscribed implements Rule {
    /** Large programs keep several threads asleep for each that works. */
    private static final int SUSPECT_THREADS_PER_CORE = 12;

    private static final double FULL = 0.9;

    @Override
    public String code() {
        return "CPU_OVERSUBSCRIBED";
    }

    @Override
    public Optional<Draft> judge(Case run, Plan plan) {
        Integer cores = run.report().getCores();
        if (cores == null || !run.isLongEnough()) {
            return Optional.empty();
        }
        int threads = threads(run.report());
        String advice = "Have the program start as many computing threads as it has cores, or ask for more cores.";
        if (run.waiting().isPresent()) {
            double waiting = run.waiting().getAsDouble();
            // With no more threads than cores, it was other jobs that they waited for.
            if (waiting < run.limits().cpuWaiting() || threads <= cores) {
                return Optional.empty();
            }
            return new Draft(
                            Severity.WARNING,
                            "more threads than cores",
                            "Its %s threads on %s waited for a CPU %s of the time."
                                    .formatted(threads, Units.count(cores, "core"), Units.fraction(waiting)))
                    .figure("waiting_fraction", waiting)
                    .figure("threads", threads)
                    .advise(advice, Plan.Part.THREADS);
        }
        double busy = run.busyCores().orElse(0) / cores;
        // CUDA keeps many threads of its own.
        if (threads < SUSPECT_THREADS_PER_CORE * cores || busy < FULL || busy > 1 / FULL || plan.gpus > 0) {
            return Optional.empty();
        }
        return new Draft(
                        Severity.HINT,
                        "perhaps more threads than cores",
                        "It kept %s busy and had up to %s threads. Whether they waited was not measured."
                                .formatted(Units.count(cores, "core"), threads))
                .figure("threads", threads)
                .advise(advice, Plan.Part.THREADS);
    }

    private static int threads(JobReport report) {
        SchedulerTotals totals = report.getSchedulerTotals();
        int measured = report.getHostUsage().stream()
                .mapToInt(host -> requireNonNullElse(host.getThreads(), 0))
                .sum();
        return Math.max(measured, totals == null ? 0 : requireNonNullElse(totals.getThreads(), 0));
    }
}
