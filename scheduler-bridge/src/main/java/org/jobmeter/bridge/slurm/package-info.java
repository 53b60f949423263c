/** Slurm, through the JSON of its commands. Their text would let a job's name forge a field. */
@NullMarked
package org.jobmeter.bridge.slurm;

import org.jspecify.annotations.NullMarked;
