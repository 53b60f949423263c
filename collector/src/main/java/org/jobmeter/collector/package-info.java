/** Reads one node, and sends its samples on. */
@NullMarked
package org.jobmeter.collector;

import org.jspecify.annotations.NullMarked;
