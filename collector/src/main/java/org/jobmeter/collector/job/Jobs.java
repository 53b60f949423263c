package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.JobReading;

/** The jobs on a node, from when they appear until a reading has told of their end. */
public final class Jobs implements AutoCloseable {

    /** inotify tells of new jobs. This is for one that it has missed. */
    private static final long DISCOVERY_MS = 59_000;

    private final List<JobSource> sources;
    private final Path proc;
    private final Semaphore changes = new Semaphore(0);
    private final Watch watch = new Watch(changes::release);
    private final Map<String, JobMeter> meters = new TreeMap<>();
    private final List<JobMeter> gone = new ArrayList<>();
    private boolean discoveredBefore;
    private long discoveredMs;

    private Jobs(List<JobSource> sources, Path proc) {
        this.sources = sources;
        this.proc = proc;
    }

    /** The jobs of every scheduler that is known. */
    public static Jobs ofSchedulers(NodePaths paths) {
        return new Jobs(List.of(new SlurmJobs(paths), new LsfJobs(paths)), paths.proc());
    }

    public static Jobs of(OwnChildren children) {
        return new Jobs(List.of(children), Path.of("/proc"));
    }

    /** Sleeps until a watched directory changes or the time is over, and returns whether one did. */
    public boolean awaitChange(long timeoutMs) throws InterruptedException {
        boolean changed = changes.tryAcquire(timeoutMs, TimeUnit.MILLISECONDS);
        if (changed) {
            changes.drainPermits();
        }
        return changed;
    }

    /** Ends the sleep at once. */
    public void wake() {
        changes.release();
    }

    /** Polls the jobs that are due or have changed, and returns whether one has started or ended. */
    public boolean poll(long nowMs, long pollMs) {
        poll(nowMs, meter -> meter.dueMs(pollMs, meters.size()) <= nowMs);
        return !gone.isEmpty() || meters.values().stream().anyMatch(JobMeter::atEdge);
    }

    /** Polls only those that have changed, since a reading is about to poll all. */
    public void pollChanged(long nowMs) {
        poll(nowMs, meter -> false);
    }

    private void poll(long nowMs, Predicate<JobMeter> isDue) {

        List<Path> changed = watch.takeChanged();
        Set<JobMeter> touched = changed.isEmpty()
                ? Set.of()
                : meters.values().stream()
                        .filter(meter -> changed.stream().anyMatch(meter.probe::concerns))
                        .collect(Collectors.toSet());
        touched.forEach(meter -> meter.poll(nowMs)); // First of all, since its cgroup may be about to go.
        discoverIfDue(nowMs);
        for (JobMeter meter : meters.values()) {
            boolean due = isDue.test(meter);
            if (due) {
                meter.poll(nowMs);
                meter.surveyIfDue(proc, nowMs, meters.size());
            }
            if (touched.contains(meter) || (due && meter.wantsClaim(nowMs))) {
                meter.census(proc, nowMs);
            }
        }
    }

    public long nextDueMs(long pollMs) {
        return meters.values().stream()
                .mapToLong(meter -> meter.dueMs(pollMs, meters.size()))
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private void discoverIfDue(long nowMs) {
        if (watch.takeReshaped() || !discoveredBefore || nowMs - discoveredMs >= DISCOVERY_MS || needsPolling()) {
            discover(nowMs);
        }
    }

    /** Whether jobs can come or go with nothing to wake the collector. */
    public boolean needsPolling() {
        return sources.stream().anyMatch(JobSource::needsPolling);
    }

    private void discover(long nowMs) {
        discoveredMs = nowMs;
        Map<String, JobProbe> found = new HashMap<>();
        sources.forEach(source -> found.putAll(source.discover(watch)));
        watch.dropTheRest();
        meters.entrySet().removeIf(entry -> {
            JobMeter meter = entry.getValue();
            JobProbe probe = found.get(entry.getKey());
            if (probe != null && probe.instance() == meter.probe.instance()) {
                return false;
            }
            if (meter.probe instanceof ProcessTree) { // The files of a cgroup would now be those of its successor.
                meter.poll(nowMs);
            }
            meter.end();
            gone.add(meter);
            return true;
        });
        found.forEach(
                (id, probe) -> meters.computeIfAbsent(id, unused -> new JobMeter(id, probe, nowMs, discoveredBefore)));
        discoveredBefore = true;
    }

    public boolean usesCgroups() {
        return sources.stream().anyMatch(JobSource::usesCgroups);
    }

    public List<Path> strangeDirectories() {
        return sources.stream()
                .flatMap(source -> source.strangeDirectories().stream())
                .toList();
    }

    public Optional<String> jobOf(int pid) {
        String memberships = KernelFiles.text(proc.resolve(pid + "/cgroup"));
        return jobWhere(probe -> probe.encloses(memberships))
                .or(() -> jobWhere(probe -> probe.pids().contains(pid)));
    }

    private Optional<String> jobWhere(Predicate<JobProbe> test) {
        return meters.entrySet().stream()
                .filter(entry -> test.test(entry.getValue().probe))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** Brings every job up to date for a reading. */
    public void pollAll(long nowMs) {
        discoverIfDue(nowMs);
        for (JobMeter meter : meters.values()) {
            meter.poll(nowMs);
            meter.surveyIfDue(proc, nowMs, meters.size());
            if (meter.isCensusDue(nowMs, meters.size())) {
                meter.census(proc, nowMs);
            }
        }
    }

    /** Jobs that have gone come first, so that a successor under the same id follows its predecessor. */
    public List<JobReading> take() {
        List<JobReading> readings = Stream.concat(gone.stream(), meters.values().stream())
                .flatMap(meter -> meter.take().stream())
                .toList();
        gone.clear();
        return readings;
    }

    @Override
    public void close() {
        watch.close();
    }
}
