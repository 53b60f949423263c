package org.jobmeter.collector.dcgm;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jobmeter.collector.dcgm.FieldValues.Entity;
import org.jobmeter.collector.gpu.Activity;
import org.jobmeter.collector.gpu.ActivitySource;
import org.jobmeter.collector.gpu.Metric;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** DCGM's profiling fields. It connects again after any failure, and says each new reason once. */
public final class Dcgm implements ActivitySource {
    /** The sonames, in the order in which they are tried. A client can talk only to an engine of its own version. */
    public static final List<String> LIBRARIES = List.of("libdcgm.so.4", "libdcgm.so.3");

    private static final Logger LOG = LoggerFactory.getLogger(Dcgm.class);
    private static final Duration PERIOD = Duration.ofMillis(2_500);
    private static final long RETRY_MS = 30_000;

    /** Twice the period of dcgm-exporter's watches. A value that stands for longer is left out. */
    private static final long LONGEST_MS = 60_000;

    /** How DCGM is used. */
    public enum Use {
        /** Reads what another client has the engine measure anyway, and so takes no lock. */
        PASSIVE,
        /** Has the engine measure. Before Hopper that locks out profilers such as Nsight, on the whole node. */
        PROFILE,
        OFF
    }

    private record Series(Entity entity, int field) {}

    private record Link(String library, Engine engine, Map<Entity, Engine.Part> parts, FieldValues values) {}

    private final List<String> libraries;
    private final String address;
    private final Use use;
    private final LongSupplier clockMs;
    private final Map<Integer, Metric> metrics = new TreeMap<>();
    private final Map<Series, Long> seenMs = new HashMap<>();
    private @Nullable Link link;
    private long retryMs;
    private String trouble = "";

    public Dcgm(List<String> libraries, String address, Use use, LongSupplier clockMs) {
        this.libraries = libraries;
        this.address = address;
        this.use = use;
        this.clockMs = clockMs;
        Stream.of(Metric.values()).forEach(metric -> metrics.put(metric.dcgmField(), metric));
    }

    @Override
    public String name() {
        return "DCGM";
    }

    @Override
    public List<Activity> poll() {
        long nowMs = clockMs.getAsLong();
        if (link == null && nowMs < retryMs) {
            return List.of();
        }
        try {
            List<Activity> activities = read(link == null ? connect() : link, nowMs);
            trouble = "";
            return activities;
        } catch (Failure failure) {
            disconnect();
            retryMs = nowMs + RETRY_MS;
            if (!trouble.equals(Failure.describe(failure))) {
                trouble = Failure.describe(failure);
                LOG.info("No SM activity: {}.", trouble);
            }
            return List.of();
        }
    }

    /**
     * Connects, and returns the library that did and whether the engine has any activity to give. Throws a {@link
     * Failure} that gives the reason if it cannot.
     */
    public Map.Entry<String, Boolean> probe() {
        try {
            Link open = connect();
            return Map.entry(
                    open.library(),
                    !open.engine().fetch(open.values(), DcgmLibrary.CACHED).isEmpty());
        } finally {
            disconnect();
        }
    }

    private Link connect() {
        Failure failure = new Failure("DCGM is not installed");
        Failure reached = null;
        for (String library : libraries) {
            Engine engine;
            try {
                engine = Engine.open(library, address);
            } catch (UnsatisfiedLinkError absent) {
                continue;
            } catch (Failure refused) {
                failure = refused;
                continue;
            }
            try {
                link = prepare(library, engine);
                return link;
            } catch (Failure refused) {
                engine.close();
                reached = reached == null ? refused : reached;
            }
        }
        throw reached == null ? failure : reached;
    }

    private Link prepare(String library, Engine engine) {
        Map<Entity, Engine.Part> parts = engine.parts();
        short[] fields = new short[metrics.size()];
        int next = 0;
        for (int field : metrics.keySet()) {
            fields[next++] = (short) field;
        }
        if (use == Use.PROFILE) {
            engine.watch(parts.keySet(), fields, PERIOD);
        }
        return new Link(library, engine, parts, new FieldValues(parts.keySet(), fields));
    }

    /** A value is the mean since the one before, so the first of a series and one that is repeated say nothing. */
    private List<Activity> read(Link open, long nowMs) {
        List<Activity> activities = new ArrayList<>();
        for (FieldValues.Value value : open.engine().fetch(open.values(), DcgmLibrary.CACHED)) {
            Engine.Part part = open.parts().get(value.entity());
            Metric metric = metrics.get(value.field());
            Long beforeMs = seenMs.put(new Series(value.entity(), value.field()), value.atMs());
            if (part == null || metric == null || beforeMs == null) {
                continue;
            }
            double number = value.number() * (metric.isPercent() ? 100 : 1);
            if (value.atMs() > beforeMs && nowMs - beforeMs <= LONGEST_MS && metric.isPossible(number)) {
                activities.add(
                        new Activity(part.gpuUuid(), part.gpuInstanceId(), metric, number, beforeMs, value.atMs()));
            }
        }
        return activities;
    }

    @Override
    public void disconnect() {
        Link open = link;
        link = null;
        seenMs.clear();
        if (open != null) {
            open.engine().close();
        }
    }
}
