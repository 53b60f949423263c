/** Checks of a machine's set-up, each with how to mend what it finds. */
@NullMarked
package org.jobmeter.node.doctor;

import org.jspecify.annotations.NullMarked;
