/** GPU activity from DCGM 3 and 4, as a client of nv-hostengine. */
@NullMarked
package org.jobmeter.collector.dcgm;

import org.jspecify.annotations.NullMarked;
