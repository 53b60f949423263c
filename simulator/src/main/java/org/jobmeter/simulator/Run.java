package org.jobmeter.simulator;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jobmeter.schemas.JobState;
import org.jspecify.annotations.Nullable;

/** A simulated run: what it holds, what it does with it, and how well its scheduler tells of it. */
public final class Run {
    /**
     * One GPU of the run.
     *
     * @param gpu its minor number
     * @param instance the MIG instance's id, or 0
     * @param share the fraction in shards, if the scheduler hands out such
     */
    public record Seat(
            int gpu,
            int instance,
            boolean exclusive,
            @Nullable Double share,
            Load load) {
        public static Seat exclusive(int gpu, Load load) {
            return new Seat(gpu, 0, true, null, load);
        }

        public static Seat shared(int gpu, Load load) {
            return new Seat(gpu, 0, false, null, load);
        }

        public static Seat shards(int gpu, double share, Load load) {
            return new Seat(gpu, 0, false, share, load);
        }

        public static Seat mig(int gpu, int instance, Load load) {
            return new Seat(gpu, instance, true, null, load);
        }

        double size() {
            return instance == 0 ? 1 : (double) Host.MIG_LAYOUT.get(instance - 1) / Host.SLICES;
        }
    }

    /** The run on one host. A resize can make its span shorter than the run's. */
    record Part(Run run, Host host, Span span, List<Seat> seats) {
        /** The integral of a load over the time in which the part was at work, in milliseconds. */
        double integral(Load load, Span during) {
            return worked(load, during.within(span))
                    - (run.suspension == null
                            ? 0
                            : worked(load, during.within(span).within(run.suspension)));
        }

        double cpuMs(Span during) {
            return run.idleHosts.contains(host) ? 0 : integral(run.cpu, during) * run.coresPerHost;
        }

        private double worked(Load load, Span during) {
            return load.integral(during.fromMs() - span.fromMs(), during.toMs() - span.fromMs());
        }
    }

    final String jobId;
    final Span span;
    final List<Part> parts = new ArrayList<>();
    String user = "user1";
    String project = "project1";
    String name = "job";

    @Nullable
    String arrayId;

    String nodeJobId;
    long submittedMs;
    int attempt = 1;
    JobState state = JobState.COMPLETED;
    int coresPerHost = 4;
    Load cpu = Load.steady(0.5);
    long memoryBytes = 1L << 30;
    long requestedBytesPerHost = 4L << 30;

    @Nullable
    Long limitSeconds;

    @Nullable
    Integer threads;

    double waiting;
    long cacheBytes = 1L << 30;
    long gpuBytes = 6L << 30;
    final Set<Host> idleHosts = new HashSet<>();

    @Nullable
    Span suspension;

    boolean showsOnNode = true;
    boolean idsKnown = true;
    boolean startTold = true;
    boolean finishTold = true;

    Run(String jobId, Span span) {
        this.jobId = jobId;
        this.span = span;
        nodeJobId = jobId;
        submittedMs = span.fromMs() - 30_000;
    }

    public Run on(Host host, Seat... seats) {
        return on(host, span, seats);
    }

    /** A host that a resize adds later or takes away earlier. */
    public Run on(Host host, Span during, Seat... seats) {
        parts.add(new Part(this, host, during, List.of(seats)));
        return this;
    }

    public Run owned(String user, String project, String name) {
        this.user = user;
        this.project = project;
        this.name = name;
        return this;
    }

    public Run inArray(String arrayId, String nodeJobId) {
        this.arrayId = arrayId;
        this.nodeJobId = nodeJobId;
        return this;
    }

    public Run submitted(long atMs, int attempt) {
        submittedMs = atMs;
        this.attempt = attempt;
        return this;
    }

    public Run ending(JobState state) {
        this.state = state;
        return this;
    }

    /** The load is the fraction of its cores that it keeps busy. */
    public Run cpu(int coresPerHost, Load load) {
        this.coresPerHost = coresPerHost;
        cpu = load;
        return this;
    }

    public Run memory(long bytesPerHost, long requestedBytesPerHost) {
        memoryBytes = bytesPerHost;
        this.requestedBytesPerHost = requestedBytesPerHost;
        return this;
    }

    public Run limited(long seconds) {
        limitSeconds = seconds;
        return this;
    }

    /** With the share of the time in which they wait for a CPU. */
    public Run threads(int count, double waitingShare) {
        threads = count;
        waiting = waitingShare;
        return this;
    }

    public Run cache(long bytesPerHost) {
        cacheBytes = bytesPerHost;
        return this;
    }

    /** On each GPU that it touches. */
    public Run gpuMemory(long bytes) {
        gpuBytes = bytes;
        return this;
    }

    /** It uses no CPU there. */
    public Run idleOn(Host host) {
        idleHosts.add(host);
        return this;
    }

    public Run suspended(Span during) {
        suspension = during;
        return this;
    }

    /** The node sees no cgroup or process of it, and so takes no boundary samples. */
    public Run unseenOnNode() {
        showsOnNode = false;
        return this;
    }

    /** The scheduler gives only the number of its GPUs. */
    public Run countOnly() {
        idsKnown = false;
        return this;
    }

    public Run withoutStartEvent() {
        startTold = false;
        return this;
    }

    public Run withoutFinishEvent() {
        finishTold = false;
        return this;
    }

    public Span span() {
        return span;
    }

    /** Whether its events and samples tell enough for its figures to be the true ones. */
    public boolean isUndisturbed() {
        return startTold
                && finishTold
                && showsOnNode
                && idsKnown
                && parts.stream().allMatch(part -> part.host().isUndisturbed(span));
    }
}
