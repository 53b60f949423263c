package org.jobmeter.collector.job;

import java.util.Map;

/** One way of finding jobs on a node. */
abstract class JobSource {
    /** The jobs that are there now, by node job id. Watches each directory before it looks inside. */
    abstract Map<String, JobProbe> discover(Watch watch);

    /** Whether a job can come or go unannounced, so that discovery is due at every poll. */
    abstract boolean needsPolling();
}
