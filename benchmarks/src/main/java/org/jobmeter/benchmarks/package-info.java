/** Measurements of accuracy, through the real pipeline. */
@NullMarked
package org.jobmeter.benchmarks;

import org.jspecify.annotations.NullMarked;
