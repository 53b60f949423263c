/** Samples from a saved log of {@code nvidia-smi --query-gpu=... --format=csv}. */
@NullMarked
package org.jobmeter.collector.log;

import org.jspecify.annotations.NullMarked;
