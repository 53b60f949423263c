/** Settings from flags, variables and one properties file. */
@NullMarked
package org.jobmeter.cli.settings;

import org.jspecify.annotations.NullMarked;
