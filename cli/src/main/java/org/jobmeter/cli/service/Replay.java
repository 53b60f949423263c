package org.jobmeter.cli.service;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.bridge.local.Sightings;
import org.jobmeter.schemas.BridgeProgress;
import org.jobmeter.schemas.HostName;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.store.Batch;
import org.jobmeter.store.Database;

/** Gathers the samples and events of some files, and passes them to a pipeline in the order that it needs. */
public final class Replay {
    /** Records that can be read more than once, each host's samples in order. */
    public interface Input {
        void read(Consumer<SpecificRecord> consumer);
    }

    private record Samples(long firstMs, Input input) {}

    private final List<Samples> samples = new ArrayList<>();
    private final List<JobEvent> events = new ArrayList<>();
    /** By cluster, then host. */
    private final Map<String, Map<String, Sightings>> sightings = new TreeMap<>();

    public void add(JobEvent event) {
        events.add(event);
    }

    /** Reads the input through, so that a damaged one is refused before anything is started. */
    public void add(Input input) {
        AtomicLong firstMs = new AtomicLong(Long.MAX_VALUE);
        input.read(record -> {
            if (record instanceof JobEvent event) {
                events.add(event);
            } else if (record instanceof NodeSample sample
                    && !sample.getReadings().isEmpty()) {
                firstMs.accumulateAndGet(sample.getReadings().get(0).getAtMs(), Math::min);
                sightings
                        .computeIfAbsent(sample.getCluster(), unused -> new TreeMap<>())
                        .computeIfAbsent(
                                HostName.shortName(sample.getHost()),
                                unused -> new Sightings(sample.getCluster(), sample.getHost()))
                        .add(sample);
            }
        });
        samples.add(new Samples(firstMs.get(), input));
    }

    /** The scheduler's events, or where a cluster has none, those that follow from what its nodes saw. */
    public List<JobEvent> events() {
        List<JobEvent> all = new ArrayList<>(events);
        Set<String> scheduled =
                events.stream().map(event -> event.getJob().getCluster()).collect(Collectors.toSet());
        sightings.forEach((cluster, hosts) -> {
            if (!scheduled.contains(cluster)) {
                hosts.forEach((host, seen) -> all.addAll(seen.events(hosts.size() > 1 ? "@" + host : "")));
            }
        });
        return all;
    }

    /** All events come first, so none is late, and the samples need not wait. */
    public List<JobReport> through(PrivatePipeline pipeline) throws InterruptedException {
        events().forEach(pipeline::add);
        sightings.keySet().forEach(cluster -> pipeline.add(new BridgeProgress(cluster, Instant.now(), null)));
        samples.sort(Comparator.comparingLong(Samples::firstMs));
        samples.forEach(file -> file.input().read(record -> {
            if (record instanceof NodeSample) {
                pipeline.add(record);
            }
        }));
        return pipeline.finish();
    }

    /** Keeps the reports of runs that have ended, and the events, in the database. */
    public void store(List<JobReport> reports, Database database) {

        batch(events(), reports).write(database);
    }

    static Batch batch(List<JobEvent> events, List<JobReport> reports) {
        Batch batch = new Batch(true);
        events.forEach(batch::add);
        reports.stream().filter(report -> report.getRevision() > 0).forEach(batch::add);
        return batch;
    }
}
