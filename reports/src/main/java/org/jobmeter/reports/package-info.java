/** Reports as people read them. */
@NullMarked
package org.jobmeter.reports;

import org.jspecify.annotations.NullMarked;
