/** Finds the jobs on a node, and reads their CPU time and memory from cgroups or process trees. */
@NullMarked
package org.jobmeter.collector.job;

import org.jspecify.annotations.NullMarked;
