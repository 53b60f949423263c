/** A consumer that uses nothing of jobmeter's but its topics. */
@NullMarked
package org.jobmeter.examples;

import org.jspecify.annotations.NullMarked;
