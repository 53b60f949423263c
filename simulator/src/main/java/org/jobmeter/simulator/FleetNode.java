package org.jobmeter.simulator;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jobmeter.schemas.ComputeMode;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuProfile;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Outcome;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Reading;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RunId;
import org.jobmeter.schemas.Scheduler;
import org.jobmeter.schemas.SchedulerTotals;
import org.jspecify.annotations.Nullable;

/** One node of a fleet. It sends as a collector does: every ten seconds, at each edge, and a moment after an end. */
final class FleetNode {
    private static final int LANES = 4;
    private static final int GPUS = 2 * LANES;
    private static final long SEND_MS = 10_000;
    private static final long AFTER_END_MS = 1_200;

    /** The job in one lane. The next starts as it ends. */
    private static final class Lane {
        Job job = new Job();
        long endMs;
        long startMillijoules;
        long cpuMicros;
        double load;
        long bytes;
    }

    private final String host;
    private final int intervalMs;
    private final long jobMs;
    private final int jobsAtOnce;
    private final SplittableRandom random;
    private final Consumer<JobEvent> events;
    private final BiConsumer<String, Long> truth;
    private final List<Gpu> inventory = new ArrayList<>();
    private final List<Lane> lanes = new ArrayList<>();
    private final long[] counters = new long[GPUS];
    private long readMs;
    private long dueMs;
    private long sequence;

    FleetNode(
            int number,
            int size,
            long startMs,
            int intervalMs,
            long jobMs,
            SplittableRandom random,
            Consumer<JobEvent> events,
            BiConsumer<String, Long> truth) {
        this.intervalMs = intervalMs;
        this.jobMs = jobMs;
        this.random = random;
        this.events = events;
        this.truth = truth;
        host = "node" + number;
        jobsAtOnce = LANES * size;
        dueMs = startMs + SEND_MS * number / size;
        readMs = dueMs;
        for (int gpu = 0; gpu < GPUS; gpu++) {
            counters[gpu] = random.nextLong(100_000_000_000L, 1_300_000_000_000L);
            inventory.add(new Gpu(
                    "GPU-" + new UUID(random.nextLong(), random.nextLong()),
                    gpu,
                    gpu,
                    Host.MODEL,
                    80L << 30,
                    ComputeMode.SHARED,
                    "9.0",
                    "00000000:" + (18 + gpu) + ":00.0",
                    null,
                    List.of()));
        }
        for (int place = 0; place < LANES; place++) {
            lanes.add(new Lane());
            int turn = place * size + number;
            long endMs = startMs + 2 * SEND_MS + (jobMs - 2 * SEND_MS) * turn / jobsAtOnce;
            start(place, turn + 1, endMs - jobMs);
        }
    }

    long dueMs() {
        return dueMs;
    }

    Stream<String> liveRuns() {
        return lanes.stream().map(lane -> RunId.of(lane.job));
    }

    private void start(int place, long id, long atMs) {
        Lane lane = lanes.get(place);
        Instant start = Instant.ofEpochSecond(atMs / 1000);
        int owner = random.nextInt(300);
        Request request = new Request();
        request.setGpus(2);
        request.setMemoryBytes(64L << 30);
        lane.job = new Job(
                Fleet.CLUSTER,
                Scheduler.SLURM,
                Long.toString(id),
                null,
                Long.toString(id),
                1,
                "user" + owner,
                "group" + owner % 20,
                "project" + owner % 40,
                "gpu",
                null,
                "train",
                start.minusSeconds(random.nextInt(600)),
                start,
                request);
        lane.endMs = atMs + jobMs;
        lane.startMillijoules = counters[2 * place] + counters[2 * place + 1];
        lane.cpuMicros = 0;
        lane.load = random.nextDouble(0.1, 0.9);
        lane.bytes = random.nextLong(4, 60) << 30;
        events.accept(event(EventKind.STARTED, start, place, null));
    }

    private JobEvent event(EventKind kind, Instant at, int place, @Nullable Outcome outcome) {
        List<GpuGrant> gpus = List.of(
                new GpuGrant(2 * place, null, null, null, null, true),
                new GpuGrant(2 * place + 1, null, null, null, null, true));
        return new JobEvent(
                kind,
                at,
                lanes.get(place).job,
                new Placement(8, 2, List.of(new HostPlacement(host, 8, null, gpus))),
                List.of(),
                null,
                outcome,
                false);
    }

    /** The sample that is due. */
    NodeSample sample() {
        boolean hasEdge = lanes.stream().anyMatch(lane -> lane.endMs == dueMs);
        List<Reading> readings = new ArrayList<>();
        do {
            readings.add(read(Math.min(dueMs, readMs + intervalMs)));
        } while (readMs < dueMs);
        dueMs = Math.min(
                dueMs + (hasEdge ? AFTER_END_MS : SEND_MS),
                lanes.stream().mapToLong(lane -> lane.endMs).min().orElseThrow());
        return new NodeSample(
                Fleet.CLUSTER,
                host,
                "collector",
                ++sequence,
                "boot",
                null,
                0L,
                intervalMs,
                0L,
                "rack" + Integer.parseInt(host.substring("node".length())) / 8,
                DriverState.READY,
                "590.48.01",
                inventory,
                readings);
    }

    private Reading read(long atMs) {
        long ms = atMs - readMs;
        readMs = atMs;
        List<GpuReading> gpus = new ArrayList<>();
        for (int gpu = 0; gpu < GPUS; gpu++) {
            gpus.add(gpu(gpu, lanes.get(gpu / 2), ms));
        }
        List<JobReading> jobs = new ArrayList<>();
        for (int place = 0; place < LANES; place++) {
            Lane lane = lanes.get(place);
            lane.cpuMicros += Math.round(8_000 * ms * lane.load * random.nextDouble(0.9, 1.1));
            jobs.add(job(lane, false, lane.endMs == atMs));
            if (lane.endMs == atMs) {
                truth.accept(RunId.of(lane.job), counters[2 * place] + counters[2 * place + 1] - lane.startMillijoules);
                events.accept(event(
                        EventKind.FINISHED,
                        Instant.ofEpochSecond(atMs / 1000),
                        place,
                        new Outcome(
                                JobState.COMPLETED,
                                0,
                                SchedulerTotals.newBuilder().build())));
                start(place, Long.parseLong(lane.job.getJobId()) + jobsAtOnce, atMs);
                jobs.add(job(lane, true, false));
            }
        }
        return new Reading(atMs, 1, gpus, jobs);
    }

    /** With the noise and the precision of a real driver: whole percent, milliwatts, and ratios to three places. */
    private GpuReading gpu(int gpu, Lane lane, long ms) {
        double busy = lane.load * random.nextDouble(0.9, 1.1);
        long milliwatts = Math.round(1000 * (Host.IDLE_WATTS + Host.FULL_LOAD_WATTS * busy));
        counters[gpu] += milliwatts * ms / 1000;
        return new GpuReading(
                gpu,
                counters[gpu],
                level(milliwatts / 1000f),
                level((float) Math.rint(100 * busy)),
                level((float) Math.rint(45 * busy)),
                level(Math.round(700 * busy) / 10f),
                lane.bytes,
                null,
                List.of(),
                new GpuProfile(
                        Math.round(300 * busy) / 10f,
                        Math.round(400 * busy) / 10f,
                        Math.round(350 * busy) / 10f,
                        (float) Math.rint(2e8 * busy),
                        (float) Math.rint(9e8 * busy),
                        null,
                        null),
                new GpuHealth(
                        false,
                        (float) Math.round(35 + 40 * lane.load + random.nextDouble()),
                        null,
                        null,
                        null,
                        null,
                        null,
                        List.of()));
    }

    private static Gauge level(float value) {
        return new Gauge(value, value, value);
    }

    private JobReading job(Lane lane, boolean started, boolean ended) {
        long bytes = lane.bytes + 4096L * random.nextInt(1000);
        return new JobReading(
                lane.job.getJobId(),
                lane.endMs,
                started,
                ended,
                lane.cpuMicros,
                lane.cpuMicros / 20,
                lane.cpuMicros / 900,
                bytes,
                bytes,
                lane.bytes + (1L << 30),
                null,
                null,
                null,
                9,
                40,
                List.of());
    }
}
