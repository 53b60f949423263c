/** Runs that no scheduler knows of. */
@NullMarked
package org.jobmeter.bridge.local;

import org.jspecify.annotations.NullMarked;
