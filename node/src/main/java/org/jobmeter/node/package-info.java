/** The program for every node, and what all commands share. */
@NullMarked
package org.jobmeter.node;

import org.jspecify.annotations.NullMarked;
