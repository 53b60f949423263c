/** The commands. */
@NullMarked
package org.jobmeter.cli;

import org.jspecify.annotations.NullMarked;
