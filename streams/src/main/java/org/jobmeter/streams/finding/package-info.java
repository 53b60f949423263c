/** What a job's owner should change: one small rule for each finding, and the job script's lines that follow from all. */
@NullMarked
package org.jobmeter.streams.finding;

import org.jspecify.annotations.NullMarked;
