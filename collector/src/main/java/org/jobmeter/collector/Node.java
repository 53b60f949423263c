package org.jobmeter.collector;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a collector says of its node, and how often.
 *
 * @param interval the time between two readings, when no job starts or ends
 * @param sendInterval how long readings are gathered into one sample, likewise
 */
public record Node(String cluster, String host, @Nullable String rack, Duration interval, Duration sendInterval) {}
