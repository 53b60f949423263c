/** Symphony's application profiles, and the resource indices and requirement strings that it shares with LSF. */
@NullMarked
package org.jobmeter.bridge.symphony;

import org.jspecify.annotations.NullMarked;
