package org.jobmeter.simulator;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.RunId;

/** A simulated cluster over a span of time: its hosts and runs, and the records that they give rise to. */
public final class Cluster {
    final String name;
    final Span span;
    final long seed;
    final List<Host> hosts = new ArrayList<>();
    final List<Run> runs = new ArrayList<>();

    public Cluster(String name, Span span, long seed) {
        this.name = name;
        this.span = span;
        this.seed = seed;
    }

    public Host host(String hostName, int gpus) {
        Host host = new Host(hostName, gpus);
        hosts.add(host);
        return host;
    }

    /** The span is the true one, on the nodes. The scheduler gives its times in whole seconds. */
    public Run run(String jobId, Span during) {
        Run run = new Run(jobId, during);
        runs.add(run);
        return run;
    }

    public List<Host> hosts() {
        return List.copyOf(hosts);
    }

    public List<Run> runs() {
        return List.copyOf(runs);
    }

    /** What the host's collector sends, at its default settings. */
    public List<NodeSample> samples(Host host) {
        return new SimulatedCollector(this, host).samples();
    }

    /** What the bridge sends: events, and progress after each poll. */
    public List<SpecificRecord> events(Duration pollInterval) {
        return new SimulatedBridge(this).records(pollInterval.toMillis());
    }

    public String runId(Run run) {
        return RunId.of(new SimulatedBridge(this).job(run));
    }

    List<Run.Part> parts(Host host) {
        return runs.stream()
                .flatMap(run -> run.parts.stream())
                .filter(part -> part.host() == host)
                .toList();
    }
}
