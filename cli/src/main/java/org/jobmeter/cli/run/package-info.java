/** Runs a command as a shell would, and measures it. */
@NullMarked
package org.jobmeter.cli.run;

import org.jspecify.annotations.NullMarked;
