package org.jobmeter.simulator;

import java.util.Random;

/** What can go wrong in a cluster. Each is injected once, at a random place and time. */
public enum Fault {
    COUNTER_RESET,
    REBOOT,
    GPU_OFF_THE_BUS,
    MISSING_SAMPLES,
    NO_COUNTERS,
    USE_OUTSIDE_JOBS,
    CLOCK_OFF,
    CLOCK_JUMP,
    SILENT_NODE,
    NO_BOUNDARY_SAMPLES,
    COUNT_ONLY,
    LOST_START,
    LOST_FINISH;

    public void inject(Cluster cluster, Random random) {
        Host host = cluster.hosts.get(random.nextInt(cluster.hosts.size()));
        Run run = cluster.runs.get(random.nextInt(cluster.runs.size()));
        int gpu = random.nextInt(host.gpus);
        long fromMs = cluster.span.fromMs() + random.nextLong(cluster.span.ms());
        Span span = new Span(fromMs, fromMs + 15_000 + random.nextInt(200_000));
        switch (this) {
            case COUNTER_RESET -> host.counterReset(gpu, fromMs);
            case REBOOT -> host.rebooting(span);
            case GPU_OFF_THE_BUS -> host.lost(gpu, span);
            case MISSING_SAMPLES -> host.silent(span);
            case NO_COUNTERS -> host.withoutCounters();
            case USE_OUTSIDE_JOBS -> host.usedOutsideJobs(gpu, span);
            case CLOCK_OFF -> host.clockOff(random.nextLong(-500, 500));
            case CLOCK_JUMP -> host.clockJumpsBack(span);
            case SILENT_NODE -> host.silent(new Span(0, Long.MAX_VALUE));
            case NO_BOUNDARY_SAMPLES -> run.unseenOnNode();
            case COUNT_ONLY -> run.countOnly();
            case LOST_START -> run.withoutStartEvent();
            case LOST_FINISH -> run.withoutFinishEvent();
        }
    }
}
