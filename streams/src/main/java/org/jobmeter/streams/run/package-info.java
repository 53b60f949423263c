/** A run's life as its scheduler tells it, and its report from the hosts' totals. No Kafka types. */
@NullMarked
package org.jobmeter.streams.run;

import org.jspecify.annotations.NullMarked;
