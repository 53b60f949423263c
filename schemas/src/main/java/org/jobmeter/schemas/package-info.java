/** The records that cross a process boundary, their encodings and their topics. */
@NullMarked
package org.jobmeter.schemas;

import org.jspecify.annotations.NullMarked;
