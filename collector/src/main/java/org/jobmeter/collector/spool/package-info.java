/** Keeps samples on disk until Kafka has them, and sets their times by the broker's clock. */
@NullMarked
package org.jobmeter.collector.spool;

import org.jspecify.annotations.NullMarked;
