package org.jobmeter.simulator;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jobmeter.schemas.JobState;

/**
 * Fills a cluster with random jobs.
 *
 * <p>Sizes follow the MIT Supercloud log, in which 15 % of the jobs have no GPU, 68 % one, 13 % two and 4 % more than
 * one node. Lengths follow Alibaba's 2023 GPU trace: log-normal, with quartiles of 3, 10 and 37 minutes. Loads follow
 * traces of H100s: training at about 85 %, inference at about 67 %, offloading in bursts, and a model that sits idle.
 */
public final class Workload {
    private static final double MEDIAN_SECONDS = 616;
    private static final double LOG_SPREAD = 1.9;
    private static final long SHORTEST_MS = 2_000;
    /** So that every job has ended and been read before the samples do. */
    private static final long MARGIN_MS = 30_000;

    private enum Shape {
        TRAINING(0.85, 1),
        INFERENCE(0.67, 0.95),
        OFFLOAD(1, 0.2),
        IDLE(0, 1);

        private final double level;
        private final double duty;

        Shape(double level, double duty) {
            this.level = level;
            this.duty = duty;
        }
    }

    private final Cluster cluster;
    private final Random random;
    private final double lengthFactor;
    private final boolean wrapsIds;
    /** When each host's GPUs are next free. */
    private final Map<Host, long[]> freeMs = new HashMap<>();

    private int jobs;

    private Workload(Cluster cluster, double lengthFactor, boolean wrapsIds) {
        this.cluster = cluster;
        this.lengthFactor = lengthFactor;
        this.wrapsIds = wrapsIds;
        random = new Random(cluster.seed);
    }

    /**
     * A cluster whose hosts have four or more GPUs. On each host the last GPU is shared, or has MIG on every third.
     *
     * @param lengthFactor below one, jobs are shorter than real ones, so that more of them fit in a short time
     * @param wrapsIds whether the ids of the jobs on shared GPUs come round again
     */
    public static Cluster generate(
            String name, Span span, long seed, int hosts, int gpus, double lengthFactor, boolean wrapsIds) {
        Cluster cluster = new Cluster(name, span, seed);
        Workload workload = new Workload(cluster, lengthFactor, wrapsIds);
        for (int number = 1; number <= hosts; number++) {
            Host host = cluster.host("node" + number, gpus);
            long[] free = new long[gpus - 1];
            Arrays.fill(free, span.fromMs() + MARGIN_MS);
            workload.freeMs.put(host, free);
            if (number % 3 == 0) {
                host.withMig(gpus - 1);
            }
        }
        boolean room = true;
        while (room) {
            room = workload.addJob();
        }
        cluster.hosts.forEach(workload::share);
        return cluster;
    }

    private long length() {
        double seconds = MEDIAN_SECONDS * lengthFactor * Math.exp(LOG_SPREAD * random.nextGaussian());
        return Math.max(SHORTEST_MS, Math.min(cluster.span.ms() / 3, Math.round(seconds * 1000)));
    }

    /** A GPU often passes to the next job within a moment, and sometimes stands free. */
    private long pause() {
        return random.nextInt(3) == 0 ? length() / 2 : 100 + random.nextInt(3000);
    }

    private long lastEndMs() {
        return cluster.span.toMs() - MARGIN_MS;
    }

    private long[] free(Host host) {
        return requireNonNull(freeMs.get(host));
    }

    private int[] soonestFree(Host host, int count) {
        return IntStream.range(0, free(host).length)
                .boxed()
                .sorted(Comparator.comparingLong(gpu -> free(host)[gpu]))
                .limit(count)
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private boolean addJob() {
        double draw = random.nextDouble();
        int gpus = draw < 0.15 ? 0 : draw < 0.83 ? 1 : draw < 0.96 ? 2 : 4;
        List<Host> hosts = cluster.hosts.stream()
                .sorted(Comparator.comparingLong(host -> free(host)[soonestFree(host, 1)[0]]))
                .limit(random.nextDouble() < 0.04 ? 2 + random.nextInt(3) : 1)
                .toList();
        if (free(hosts.get(0))[soonestFree(hosts.get(0), 1)[0]] + 2 * SHORTEST_MS > lastEndMs()) {
            return false;
        }
        long startMs = pause()
                + hosts.stream()
                        .flatMapToLong(host -> IntStream.of(soonestFree(host, Math.max(1, gpus)))
                                .mapToLong(gpu -> free(host)[gpu]))
                        .max()
                        .orElseThrow();
        Map<Host, int[]> seats = new LinkedHashMap<>();
        hosts.forEach(host -> seats.put(host, soonestFree(host, gpus)));
        long endMs = addRuns(seats, startMs);
        seats.forEach((host, held) -> IntStream.of(held).forEach(gpu -> free(host)[gpu] = endMs));
        return true;
    }

    /** One job, or an array, or a job that is requeued or preempted and runs again, on the same GPUs. Returns its end. */
    private long addRuns(Map<Host, int[]> seats, long startMs) {
        String id = nextId();
        int kind = random.nextInt(20);
        int count = kind == 0 ? 3 : kind <= 2 ? 2 : 1;
        Shape shape = Shape.values()[Math.max(0, random.nextInt(6) - 2)];
        int owner = 1 + random.nextInt(12);
        long fromMs = startMs;
        long endMs = startMs;
        for (int number = 1; number <= count && fromMs + SHORTEST_MS <= lastEndMs(); number++) {
            Span span = new Span(fromMs, Math.min(lastEndMs(), fromMs + length()));
            Run run = describe(cluster.run(kind == 0 ? id + "_" + number : id, span), owner, shape);
            if (kind == 0) {
                run.inArray(id, nextId()).submitted(startMs - 5_000, 1);
            } else if (count > 1) {
                run.submitted(number == 1 ? run.submittedMs : endMs, number);
                run.ending(number == count ? run.state : kind == 1 ? JobState.REQUEUED : JobState.PREEMPTED);
            }
            place(run, seats, shape);
            endMs = span.toMs();
            fromMs = endMs + 1_200 + random.nextInt(4_000);
        }
        return endMs;
    }

    private void place(Run run, Map<Host, int[]> seats, Shape shape) {
        Span span = run.span;
        boolean roomy = span.ms() > 60_000;
        if (roomy && random.nextInt(15) == 0) {
            run.suspended(new Span(span.fromMs() + span.ms() / 4, span.fromMs() + span.ms() / 2));
        }
        seats.forEach((host, gpus) -> {
            Span during = span;
            if (roomy && !run.parts.isEmpty() && random.nextInt(3) == 0) { // A resize gives it or takes it.
                during = random.nextBoolean()
                        ? new Span(span.fromMs(), span.toMs() - span.ms() / 3)
                        : new Span(span.fromMs() + span.ms() * 3 / 5, span.toMs());
            }
            run.on(
                    host,
                    during,
                    IntStream.of(gpus)
                            .mapToObj(gpu -> Run.Seat.exclusive(gpu, load(shape, 1)))
                            .toArray(Run.Seat[]::new));
        });
    }

    private Load load(Shape shape, double scale) {
        return Load.noisy(random, shape.level * scale, shape.duty);
    }

    private Run describe(Run run, int owner, Shape shape) {
        long bytes = (1L + random.nextInt(64)) << 29;
        return run.owned(
                        "user" + owner,
                        "project" + (1 + owner % 4),
                        shape.name().toLowerCase(Locale.ROOT))
                .submitted(run.span.fromMs() - 1_000 - random.nextInt(20_000), 1)
                .ending(List.of(
                                JobState.COMPLETED,
                                JobState.COMPLETED,
                                JobState.COMPLETED,
                                JobState.CANCELLED,
                                JobState.FAILED)
                        .get(random.nextInt(5)))
                .cpu(1 << random.nextInt(5), Load.noisy(random, 0.1 + 0.85 * random.nextDouble(), 1))
                .memory(bytes, Long.highestOneBit(bytes) << (1 + random.nextInt(3)));
    }

    private String nextId() {
        jobs++;
        return Integer.toString(jobs);
    }

    /** Two streams of jobs on the host's last GPU, as sharers or in shards, or one on each MIG instance. */
    private void share(Host host) {
        int gpu = host.gpus - 1;
        boolean mig = host.withMig.contains(gpu);
        boolean inShards = random.nextBoolean();
        for (int lane = 1; lane <= (mig ? Host.MIG_LAYOUT.size() : 2); lane++) {
            long fromMs = cluster.span.fromMs() + MARGIN_MS + pause();
            for (int number = 0; fromMs + SHORTEST_MS <= lastEndMs(); number++) {
                Span span = new Span(fromMs, Math.min(lastEndMs(), fromMs + length()));
                Shape shape = Shape.values()[random.nextInt(Shape.values().length)];
                Load load = load(shape, mig ? 1 : 0.5);
                Run.Seat seat = mig
                        ? Run.Seat.mig(gpu, lane, load)
                        : inShards ? Run.Seat.shards(gpu, 0.25 * lane, load) : Run.Seat.shared(gpu, load);
                // Within a lane one job has ended before the next starts, so there an id can come round again.
                String id = wrapsIds ? (1 + cluster.hosts.indexOf(host)) + "0" + lane + "000" + number % 2 : nextId();
                describe(cluster.run(id, span), 1 + random.nextInt(12), shape).on(host, seat);
                fromMs = span.toMs() + pause();
            }
        }
    }
}
