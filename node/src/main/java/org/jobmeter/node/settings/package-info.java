/** Settings from flags, variables and one properties file. */
@NullMarked
package org.jobmeter.node.settings;

import org.jspecify.annotations.NullMarked;
