/** The database: migrations, writing topics to it, and reading reports back. */
@NullMarked
package org.jobmeter.store;

import org.jspecify.annotations.NullMarked;
