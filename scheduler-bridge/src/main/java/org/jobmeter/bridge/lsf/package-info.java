/** LSF, through its logs and the output of its commands. */
@NullMarked
package org.jobmeter.bridge.lsf;

import org.jspecify.annotations.NullMarked;
