package org.jobmeter.collector.job;

import java.nio.file.Path;
import java.util.Set;

/** Reads one cgroup or process tree of a job. */
interface JobProbe {
    /** Differs from that of an earlier probe of the job whenever the counters start again. */
    long instance();

    Consumption read();

    Set<Integer> pids();

    /** By the lines of a process's file "cgroup", which tell of any depth and any name that the job has chosen. */
    default boolean encloses(String memberships) {
        return false;
    }

    Set<Integer> threads();

    /** Whether a change in this watched directory concerns the job. */
    boolean concerns(Path directory);
}
