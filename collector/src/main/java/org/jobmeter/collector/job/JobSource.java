package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One way of finding jobs on a node. */
abstract class JobSource {
    /** The jobs that are there now, by node job id. Watches each directory before it looks inside. */
    abstract Map<String, JobProbe> discover(Watch watch);

    /** Whether a job can come or go unannounced, so that discovery is due at every poll. */
    abstract boolean needsPolling();

    /** Whether the last discovery found the scheduler's cgroups. */
    boolean usesCgroups() {
        return false;
    }

    /** Directories that lie where jobs do, and are not named as any job that is known. */
    List<Path> strangeDirectories() {
        return List.of();
    }
}
