/** A seeded cluster that knows the true answer. It shares no arithmetic with the accounting. */
@NullMarked
package org.jobmeter.simulator;

import org.jspecify.annotations.NullMarked;
