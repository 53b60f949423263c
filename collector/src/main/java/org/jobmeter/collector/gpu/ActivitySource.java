package org.jobmeter.collector.gpu;

import java.util.List;

/** A library beside NVML that knows how GPUs' units are used. It is called on one thread, which may hang in it. */
public interface ActivitySource {
    String name();

    /** What has been measured since the last call. Connects if need be; with no connection there is nothing. */
    List<Activity> poll();

    /** Lets go of every connection, until the next poll. */
    void disconnect();
}
