/** The Kafka Streams topology: thin processors around the arithmetic in the packages below. */
@NullMarked
package org.jobmeter.streams;

import org.jspecify.annotations.NullMarked;
