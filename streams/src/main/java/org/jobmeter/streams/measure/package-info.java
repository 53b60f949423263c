/** Sums, means, shares and series in which unknown stays unknown. */
@NullMarked
package org.jobmeter.streams.measure;

import org.jspecify.annotations.NullMarked;
