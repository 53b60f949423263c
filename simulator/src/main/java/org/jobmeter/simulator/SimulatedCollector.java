package org.jobmeter.simulator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jobmeter.schemas.ComputeMode;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuHealth;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.GpuUse;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.MigInstance;
import org.jobmeter.schemas.MigReading;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;

/** One host's samples: a reading every ten seconds, at each job's start and end, and just after an end. */
final class SimulatedCollector {
    private static final int INTERVAL_MS = 10_000;
    private static final long AFTER_END_MS = 1_200;
    private static final long JUMP_MS = 180_000;
    private static final long GPU_BYTES = 80L << 30;
    private static final long USED_BYTES = 6L << 30;

    private final Cluster cluster;
    private final Host host;
    private final Random random;
    private final List<Gpu> inventory = new ArrayList<>();
    private final double[] counters;

    SimulatedCollector(Cluster cluster, Host host) {
        this.cluster = cluster;
        this.host = host;
        random = new Random(cluster.seed * 31 + host.name.hashCode());
        counters = random.doubles(host.gpus, 1e11, 1.3e12).toArray();
        for (int index = 0; index < host.gpus; index++) {
            inventory.add(describe(index, minor(index)));
        }
    }

    private int minor(int index) {
        return host.gpus - 1 - index;
    }

    private Gpu describe(int index, int minor) {
        Gpu gpu = Gpu.newBuilder()
                .setUuid(host.uuid(minor))
                .setIndex(index)
                .setMinor(minor)
                .setModel(Host.MODEL)
                .setMemoryTotalBytes(GPU_BYTES)
                .setComputeMode(ComputeMode.SHARED)
                .build();
        if (host.withMig.contains(minor)) {
            gpu.setMigSlices(Host.SLICES);
            for (int slices : Host.MIG_LAYOUT) {
                int id = gpu.getMigInstances().size() + 1;
                gpu.getMigInstances()
                        .add(new MigInstance(migUuid(host, minor, id), id, 0, null, slices, GPU_BYTES / 8 * slices));
            }
        }
        return gpu;
    }

    static String migUuid(Host host, int gpu, int instance) {
        return "MIG-" + instance + host.uuid(gpu).substring("GPU-0".length());
    }

    List<NodeSample> samples() {
        List<Run.Part> parts = new ArrayList<>(cluster.parts(host));
        parts.sort(Comparator.comparingLong(part -> part.span().fromMs()));
        List<Run.Part> current = new ArrayList<>();
        List<NodeSample> samples = new ArrayList<>();
        int next = 0;
        long previousMs = cluster.span.fromMs() - INTERVAL_MS;
        for (long atMs : times(parts)) {
            while (next < parts.size() && parts.get(next).span().fromMs() <= atMs) {
                current.add(parts.get(next++));
            }
            Span since = new Span(previousMs, atMs);
            NodeSample sample = sample(samples.size() + 1, since, current);
            if (host.outages.stream().noneMatch(outage -> outage.contains(atMs))) {
                samples.add(sample);
            }
            current.removeIf(part -> part.span().toMs() <= atMs);
            previousMs = atMs;
        }
        return samples;
    }

    private NavigableSet<Long> times(List<Run.Part> parts) {
        NavigableSet<Long> times = new TreeSet<>(Set.of(cluster.span.fromMs(), cluster.span.toMs()));
        parts.stream().filter(part -> part.run().showsOnNode).forEach(part -> {
            times.add(part.span().fromMs());
            times.add(part.span().toMs());
            times.add(part.span().toMs() + AFTER_END_MS);
        });
        for (Long atMs = times.first(); atMs != null; atMs = times.higher(atMs)) {
            if (requireNonNullElse(times.higher(atMs), 0L) > atMs + INTERVAL_MS) {
                times.add(atMs + INTERVAL_MS - random.nextInt(3));
            }
        }
        return times.headSet(cluster.span.toMs(), true);
    }

    private NodeSample sample(long sequence, Span since, List<Run.Part> parts) {
        long atMs = since.toMs();
        List<GpuReading> gpus = IntStream.range(0, host.gpus)
                .mapToObj(index -> gpu(index, since, parts))
                .toList();
        List<JobReading> jobs = parts.stream()
                .filter(part -> part.run().showsOnNode)
                .map(part -> job(part, atMs))
                .toList();
        long stampMs =
                atMs + host.clockErrorMs - (host.clockJump != null && host.clockJump.contains(atMs) ? JUMP_MS : 0);
        // The sequence and the counters begin anew with each span, so that is a boot too.
        String boot = cluster.span.fromMs() + "-"
                + host.reboots.stream()
                        .filter(reboot -> reboot.fromMs() <= atMs)
                        .count();
        return new NodeSample(
                cluster.name,
                host.name,
                host.name + "-" + boot,
                sequence,
                "boot-" + boot,
                null,
                null,
                INTERVAL_MS,
                0L,
                host.rack,
                DriverState.READY,
                "590.48.01",
                inventory,
                List.of(new Reading(stampMs, 1, gpus, jobs)));
    }

    private GpuReading gpu(int index, Span since, List<Run.Part> parts) {
        Board board = Board.of(host, minor(index), parts);
        counters[index] += board.millijoules(since);
        Stream.concat(
                        host.reboots.stream().map(Span::toMs),
                        host.resets.stream()
                                .filter(reset -> reset.gpu() == board.gpu())
                                .map(reset -> reset.span().toMs()))
                .filter(since::contains)
                .forEach(resetMs -> counters[index] = board.millijoules(new Span(resetMs, since.toMs())));
        GpuReading reading = new GpuReading(index, null, null, null, null, null, null, null, List.of(), null, null);
        if (host.losses.stream()
                .anyMatch(loss -> loss.gpu() == board.gpu() && loss.span().contains(since.toMs()))) {
            reading.setHealth(GpuHealth.newBuilder().setLost(true).build());
            return reading;
        }
        double busy = board.busyMs(since) / since.ms();
        List<GpuUse> uses = uses(board, since);
        reading.setEnergyMillijoules(host.hasCounters ? (long) counters[index] : null);
        reading.setPowerWatts(gauge(Host.IDLE_WATTS + Host.FULL_LOAD_WATTS * busy, Double.MAX_VALUE));
        reading.setMemoryUsedBytes(uses.stream()
                .mapToLong(use -> requireNonNull(use.getMemoryBytes()))
                .sum());
        reading.setHealth(health(board.gpu(), busy, since));
        reading.setUses(uses);
        if (!host.withMig.contains(board.gpu())) {
            reading.setUtilization(gauge(100 * busy, 100));
            reading.setSmActive(gauge(70 * busy, 100));
            reading.setMemoryUtilization(gauge(45 * busy, 100));
        } else if (host.showsActivity) {
            reading.setMigInstances(IntStream.rangeClosed(1, Host.MIG_LAYOUT.size())
                    .mapToObj(id -> instance(board, id, since))
                    .toList());
        }
        return reading;
    }

    /** Near full load it meets its power cap, which is ordinary. */
    private GpuHealth health(int gpu, double busy, Span since) {
        boolean hot = host.overheatings.stream()
                .anyMatch(heat -> heat.gpu() == gpu && heat.span().contains(since.toMs()));
        List<Long> faultsMs = host.memoryFaults.stream()
                .filter(fault -> fault.gpu() == gpu)
                .map(fault -> fault.span().fromMs())
                .toList();
        return new GpuHealth(
                false,
                hot ? 92f : (float) Math.rint(32 + 40 * busy),
                700f,
                hot ? 0x40L : busy > 0.8 ? 0x4L : busy > 0 ? 0L : 0x1L,
                hot ? 100f : 0f,
                0L,
                faultsMs.stream().filter(atMs -> atMs < since.toMs()).count(),
                faultsMs.stream().anyMatch(since::contains) ? List.of(48) : List.of());
    }

    private List<GpuUse> uses(Board board, Span since) {
        List<GpuUse> uses = new ArrayList<>();
        for (Board.User user : board.users()) {
            Run.Part part = user.part();
            boolean touches = part.integral(user.seat().load(), part.span()) > 0;
            if (touches && part.span().within(since).ms() > 0) {
                int instance = user.seat().instance();
                uses.add(new GpuUse(
                        part.run().showsOnNode ? part.run().nodeJobId : null,
                        instance == 0 ? null : instance,
                        part.run().gpuBytes,
                        instance == 0 && host.showsActivity ? sampled(100 * user.busyMs(since) / since.ms()) : null));
            }
        }
        if (board.outsideMs(since) > 0) {
            uses.add(new GpuUse(
                    null, null, USED_BYTES, sampled(100 * Board.OUTSIDE_LOAD * board.outsideMs(since) / since.ms())));
        }
        return uses;
    }

    private MigReading instance(Board board, int id, Span since) {
        double busyMs = board.users().stream()
                .filter(user -> user.seat().instance() == id)
                .mapToDouble(user -> user.busyMs(since))
                .sum();
        return new MigReading(id, gauge(sampled(100 * busyMs / since.ms()), 100), null);
    }

    /** A driver samples activity, and gives it in whole percent. */
    private float sampled(double percent) {
        return (float) Math.min(100, Math.rint(percent * (0.9 + 0.2 * random.nextDouble())));
    }

    private static Gauge gauge(double mean, double most) {
        return new Gauge(
                (float) Math.min(most, mean), (float) Math.min(most, mean * 1.05), (float) Math.min(most, mean * 0.95));
    }

    private static JobReading job(Run.Part part, long atMs) {
        Run run = part.run();
        boolean started = part.span().fromMs() == atMs;
        long cpuMicros = Math.round(part.cpuMs(new Span(0, atMs)) * 1000);
        long bytes = started ? 0 : run.memoryBytes;
        long cacheBytes = started ? 0 : run.cacheBytes;
        return new JobReading(
                run.nodeJobId,
                part.span().fromMs(),
                started,
                part.span().toMs() == atMs,
                cpuMicros,
                null,
                run.threads == null
                        ? null
                        : Math.round(run.waiting
                                * 1000
                                * (Math.min(atMs, part.span().toMs())
                                        - part.span().fromMs())),
                bytes,
                bytes,
                bytes + cacheBytes,
                cacheBytes,
                null,
                0L,
                1,
                run.threads,
                List.of());
    }
}
