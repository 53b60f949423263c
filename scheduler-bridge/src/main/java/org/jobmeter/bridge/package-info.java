/** Turns what a scheduler knows into job events and progress. */
@NullMarked
package org.jobmeter.bridge;

import org.jspecify.annotations.NullMarked;
