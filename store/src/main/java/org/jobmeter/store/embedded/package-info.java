/** A real PostgreSQL, run as a child process for those who have no database of their own. */
@NullMarked
package org.jobmeter.store.embedded;

import org.jspecify.annotations.NullMarked;
