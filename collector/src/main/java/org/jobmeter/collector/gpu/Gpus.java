package org.jobmeter.collector.gpu;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jobmeter.schemas.DriverState;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuReading;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's GPUs. While the driver is absent, paused or hangs they have no readings, and stay in the inventory. */
public final class Gpus implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Gpus.class);
    private static final Duration SOURCE_PATIENCE = Duration.ofSeconds(1);

    /** How often a node that has never had a driver looks for one. One that had looks at every reading. */
    private static final long SEARCH_MS = 60_000;

    /** A change of jobs is noticed up to a poll late. */
    private static final long NOTICE_MS = 3_000;

    private final Driver driver;
    private final List<ActivitySource> sources;
    private final Map<ActivitySource, Watchdog> watchdogs = new HashMap<>();
    private final Pause pause;

    /** A GPU stays listed once seen: its absence would hide that it is lost. */
    private final Map<String, Gpu> inventory = new LinkedHashMap<>();

    private final Map<String, GpuMeter> meters = new HashMap<>();
    private Map<String, Long> counters = Map.of();
    private Driver.@Nullable Facts facts;
    private boolean paused;
    private long searchedMs;
    private String told = "";

    /** NVML alone, and never paused. */
    public Gpus(String library) {
        this(library, List.of(), Pause.NEVER);
    }

    /** The sources are asked only about GPUs whose activity NVML does not measure itself. */
    public Gpus(String library, List<ActivitySource> sources, Pause pause) {
        driver = new Driver(library);
        this.sources = sources;
        this.pause = pause;
        sources.forEach(source -> watchdogs.put(source, new Watchdog(source.name())));
        paused = !pause.claim();
        if (!paused) {
            driver.open();
        }
        noteState();
    }

    /** Whether a pause has been asked for or called off, so that a reading and then {@link #follow} are due. */
    public boolean isPauseChanging() {
        boolean asked = !pause.claim();
        if (paused && asked) {
            letGo(); // Again, in case a call was hanging the first time.
        }
        return asked != paused;
    }

    /** Pauses, resumes or looks for a driver, as is due just after a reading. Returns whether the state changed. */
    public boolean follow(long nowMs) {
        DriverState before = state();
        paused = !pause.claim();
        if (paused) {
            letGo();
        } else if (driver.state() == DriverState.ABSENT
                && (before == DriverState.PAUSED || facts != null || nowMs - searchedMs >= SEARCH_MS)) {
            searchedMs = nowMs;
            driver.attach();
        }
        noteState();
        return state() != before;
    }

    private void letGo() {
        driver.detach();
        if (disconnectSources() && driver.state() == DriverState.ABSENT) {
            pause.grant();
        }
    }

    private boolean disconnectSources() {
        boolean all = true;
        for (ActivitySource source : sources) {
            all &= ask(source, () -> {
                        source.disconnect();
                        return true;
                    })
                    .isPresent();
        }
        return all;
    }

    private <T> Optional<T> ask(ActivitySource source, Supplier<T> calls) {
        return requireNonNull(watchdogs.get(source)).ask(SOURCE_PATIENCE, calls);
    }

    private void noteState() {
        Driver.Facts now = driver.facts().orElse(null);
        if (now != null && !now.equals(facts)) {
            facts = now;
            // A GPU that has been taken out may have left its numbers to another.
            inventory.keySet().removeIf(uuid -> now.hidden() == 0);
            now.gpus().forEach(gpu -> inventory.put(gpu.getUuid(), gpu));
        }
        String news =
                switch (state()) {
                    case PAUSED -> "No GPU readings: paused until `jobmeter collect resume`.";
                    case ABSENT -> "No GPU readings: " + driver.absence() + ". Measuring CPU and memory only.";
                    case READY -> told.isEmpty() ? "" : "Reading GPUs, with driver " + driverVersion() + ".";
                    default -> told;
                };
        if (!news.equals(told)) {
            LOG.info(news);
        }
        told = news;
    }

    public DriverState state() {
        return paused ? DriverState.PAUSED : driver.state();
    }

    public @Nullable String driverVersion() {
        return facts == null ? null : facts.version();
    }

    public List<Gpu> inventory() {
        return List.copyOf(inventory.values());
    }

    /** Reads the energy counters and nothing else, so that all are read close to the moment of the reading. */
    public void readCounters() {
        counters = paused ? Map.of() : driver.ask(session -> session.ask(Device::energyMillijoules));
    }

    /** Such a GPU's energy comes from its power, of which the driver keeps only the last moments. */
    public boolean lackCounters() {
        return counters.size() < inventory.size();
    }

    public void poll(long sinceLastPollMs, IntFunction<Optional<String>> jobOfPid) {
        Map<String, Poll> polls = paused ? Map.of() : driver.ask(session -> session.ask(Device::poll));
        polls.forEach((uuid, poll) -> meter(uuid).add(poll, sinceLastPollMs, jobOfPid));
        Set<String> withGpm = facts == null ? Set.of() : facts.withGpm();
        if (!withGpm.containsAll(polls.keySet())) {
            for (ActivitySource source : sources) {
                for (Activity activity : ask(source, source::poll).orElse(List.of())) {
                    // A mean that reaches back to the job before is not this one's.
                    if (polls.containsKey(activity.gpuUuid())
                            && !withGpm.contains(activity.gpuUuid())
                            && activity.fromMs() >= meter(activity.gpuUuid()).usersChangedMs() - NOTICE_MS) {
                        meter(activity.gpuUuid()).add(activity);
                    }
                }
            }
        }
    }

    private GpuMeter meter(String uuid) {
        return meters.computeIfAbsent(uuid, unused -> new GpuMeter());
    }

    /** The counters last read, and all else since the previous call. It brings the inventory up to date. */
    public List<GpuReading> take() {
        Map<String, Inspection> inspections = paused ? Map.of() : driver.ask(Session::inspect);
        inspections.forEach((uuid, inspection) -> {
            Gpu before = inventory.put(uuid, inspection.gpu());
            if (before != null
                    && !before.getMigInstances().equals(inspection.gpu().getMigInstances())) {
                disconnectSources(); // They have numbers of their own for the instances.
            }
            inspection.activities().forEach(meter(uuid)::add);
        });
        List<GpuReading> readings = new ArrayList<>();
        int position = 0;
        for (String uuid : inventory.keySet()) {
            // Polls that stop short of the reading do not speak for its interval, and are dropped.
            GpuReading reading = meter(uuid).take(position++, counters.get(uuid), inspections.get(uuid));
            if (inspections.containsKey(uuid) || counters.containsKey(uuid)) {
                readings.add(reading);
            }
        }
        return readings;
    }

    @Override
    public void close() {
        disconnectSources();
        watchdogs.values().forEach(Watchdog::close);
        driver.close();
        pause.grant();
    }
}
