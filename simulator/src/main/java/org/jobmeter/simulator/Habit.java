package org.jobmeter.simulator;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jobmeter.schemas.JobState;
import org.jspecify.annotations.Nullable;

/** Ways in which people use a cluster: each wasteful one with the finding that it calls for, and healthy ones that look alike. */
public enum Habit {
    TRAINING(null),
    FEEDING_BUSY_GPUS(null),
    PARALLEL(null),
    SLEEPING_THREADS(null),
    READING_FILES(null),
    FAILING_EARLY(null),
    QUICK_TEST(null),
    SMALL(null),
    FORGETTING_THE_GPU("GPU_UNUSED"),
    USING_ONE_GPU("GPU_PARTLY_UNUSED"),
    STARVING_THE_GPU("GPU_LOW_UTILIZATION"),
    TINY_MODEL("GPU_TOO_LARGE"),
    USING_ONE_HOST("HOSTS_UNUSED"),
    SERIAL("CPU_SERIAL"),
    SCALING_BADLY("CPU_LOW_EFFICIENCY"),
    TOO_MANY_THREADS("CPU_OVERSUBSCRIBED"),
    TAKING_CORES("CPU_UNDER_REQUESTED"),
    HOARDING_MEMORY("MEMORY_OVER_REQUESTED"),
    TAKING_MEMORY("MEMORY_UNDER_REQUESTED"),
    RUNNING_OUT_OF_MEMORY("MEMORY_EXHAUSTED"),
    ASKING_FOR_DAYS("TIME_OVER_REQUESTED"),
    RUNNING_OUT_OF_TIME("TIME_EXHAUSTED");

    private static final long GIB = 1L << 30;
    private static final long PAUSE_MS = 20_000;

    private final @Nullable String finding;

    Habit(@Nullable String finding) {
        this.finding = finding;
    }

    /** Null for a healthy one. */
    public @Nullable String finding() {
        return finding;
    }

    public static Habit of(String jobName) {
        return valueOf(jobName.toUpperCase(Locale.ROOT));
    }

    /** Pairs of GPUs on pairs of hosts, each with one job after another. A job is named for its habit; half are healthy. */
    public static Cluster cluster(String name, Span span, long seed, int hostPairs, int gpuPairs) {
        Cluster cluster = new Cluster(name, span, seed);
        Random random = new Random(seed);
        Map<Boolean, List<Habit>> healthy =
                Stream.of(values()).collect(Collectors.partitioningBy(habit -> habit.finding == null));
        for (int pair = 0; pair < hostPairs; pair++) {
            Host host = cluster.host("node" + (2 * pair + 1), 2 * gpuPairs).inRack("rack" + (1 + pair / 2));
            Host other = cluster.host("node" + (2 * pair + 2), 2 * gpuPairs).inRack("rack" + (1 + pair / 2));
            for (int lane = 0; lane < 2 * gpuPairs; lane++) {
                for (long fromMs = span.fromMs() + PAUSE_MS; ; ) {
                    List<Habit> kind = requireNonNull(healthy.get(random.nextBoolean()));
                    Habit habit = kind.get(random.nextInt(kind.size()));
                    Span during = new Span(fromMs, fromMs + Math.round(habit.minutes(random) * 60_000));
                    if (during.toMs() > span.toMs() - PAUSE_MS) {
                        break;
                    }
                    int owner = 1 + random.nextInt(12);
                    Run run = cluster.run(
                                    Long.toString(1001 + Math.floorMod(seed - 1, 1000) * 10_000L + cluster.runs.size()),
                                    during)
                            .owned(
                                    "user" + owner,
                                    "project" + (1 + owner % 4),
                                    habit.name().toLowerCase(Locale.ROOT))
                            .submitted(Math.max(span.fromMs(), fromMs - random.nextInt(1_800_000)), 1);
                    habit.shape(run, lane % 2 == 0 ? host : other, lane % 2 == 0 ? other : host, lane / 2 * 2, random);
                    fromMs = during.toMs() + PAUSE_MS + random.nextInt(300_000);
                }
            }
        }
        return cluster;
    }

    private double minutes(Random random) {
        return this == QUICK_TEST
                ? random.nextDouble(0.1, 4.5)
                : this == FAILING_EARLY ? random.nextDouble(1, 25) : 5.5 + random.nextExponential() * 70;
    }

    /** A job that is well in every way, and then what the habit does to it. Healthy figures come close to the limits. */
    private void shape(Run run, Host host, Host other, int gpu, Random random) {
        long seconds = run.span.ms() / 1000;
        long bytes = (long) (random.nextDouble(4, 60) * GIB);
        int cores = 4 << random.nextInt(3);
        DoubleFunction<Load> about = level -> Load.noisy(random, level, 1);
        run.cpu(cores, about.apply(random.nextDouble(0.68, 0.95)))
                .memory(bytes, (long) (bytes / random.nextDouble(0.53, 0.95)))
                .limited((long) (seconds / random.nextDouble(0.27, 0.9)) / 60 * 60 + 60)
                .threads(cores + 2, random.nextDouble(0, 0.2))
                .gpuMemory((long) (random.nextDouble(15, 75) * GIB));
        List<Load> gpus = List.of(about.apply(random.nextDouble(0.3, 0.95)));
        switch (this) {
            case TRAINING -> gpus = List.of(about.apply(0.85), Load.noisy(random, 0.9, random.nextDouble(0.4, 1)));
            case FEEDING_BUSY_GPUS -> run.cpu(cores, about.apply(1.0 / cores));
            case PARALLEL -> gpus = List.of();
            case SLEEPING_THREADS -> run.threads(40 * cores, 0.01);
            case READING_FILES -> run.cache(run.requestedBytesPerHost - bytes);
            case FAILING_EARLY, QUICK_TEST -> {
                run.cpu(cores, about.apply(0.05))
                        .memory(GIB, 64 * GIB)
                        .limited(8 * 3600)
                        .ending(this == QUICK_TEST ? JobState.COMPLETED : JobState.FAILED);
                gpus = List.of(Load.steady(0));
            }
            case SMALL ->
                run.cpu(1, about.apply(random.nextDouble(0.1, 1)))
                        .memory(GIB / 20, 2 * GIB)
                        .threads(1, 0);
            case FORGETTING_THE_GPU -> gpus = List.of(Load.steady(0));
            case USING_ONE_GPU -> gpus = List.of(about.apply(0.8), Load.steady(0));
            case STARVING_THE_GPU -> gpus = List.of(Load.noisy(random, 1, random.nextDouble(0.05, 0.2)));
            case TINY_MODEL -> {
                run.gpuMemory((long) (random.nextDouble(1, 10) * GIB));
                gpus = List.of(about.apply(random.nextDouble(0.26, 0.33)));
            }
            case USING_ONE_HOST, SERIAL, SCALING_BADLY -> {
                gpus = List.of();
                run.cpu(
                        cores,
                        about.apply(
                                this == SERIAL
                                        ? 0.95 / cores
                                        : this == SCALING_BADLY ? random.nextDouble(0.3, 0.62) : 0.9));
            }
            case TOO_MANY_THREADS -> run.cpu(cores, Load.steady(1)).threads(8 * cores, random.nextDouble(0.6, 1));
            case TAKING_CORES -> run.cpu(cores, Load.steady(random.nextDouble(1.3, 4)));
            case HOARDING_MEMORY -> run.memory(bytes, (long) (bytes / random.nextDouble(0.02, 0.47)));
            case TAKING_MEMORY -> run.memory(bytes, bytes / 2);
            case RUNNING_OUT_OF_MEMORY -> run.memory(bytes, bytes).ending(JobState.OUT_OF_MEMORY);
            case ASKING_FOR_DAYS -> run.limited(3600 * (seconds * 5 / 3600 + 24));
            case RUNNING_OUT_OF_TIME -> run.limited(seconds).ending(JobState.TIMEOUT);
        }
        Iterator<Load> loads = gpus.iterator();
        run.on(
                host,
                IntStream.range(gpu, gpu + gpus.size())
                        .mapToObj(minor -> Run.Seat.exclusive(minor, loads.next()))
                        .toArray(Run.Seat[]::new));
        if (this == USING_ONE_HOST) {
            run.on(other).idleOn(other);
        }
    }
}
