package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Everything that this process starts between {@link #begin} and {@link #end}, as one job. */
public final class OwnChildren extends JobSource {
    private final String nodeJobId;
    private final ProcessTrees trees = new ProcessTrees(Path.of("/proc"), name -> false, pid -> Optional.empty());
    private volatile boolean running;

    public OwnChildren(String nodeJobId) {
        this.nodeJobId = nodeJobId;
    }

    public synchronized void begin() {
        trees.plant(nodeJobId, (int) ProcessHandle.current().pid());
        running = true;
    }

    public void end() {
        running = false;
    }

    @Override
    synchronized Map<String, JobProbe> discover(Watch watch) {
        Map<String, ProcessTree> found = trees.scan(); // Also after the end, for the last CPU time.
        return running ? Map.copyOf(found) : Map.of();
    }

    @Override
    boolean needsPolling() {
        return true;
    }
}
