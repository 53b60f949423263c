/** What one host's readings charge to each hold and to the ledger. No Kafka types. */
@NullMarked
package org.jobmeter.streams.host;

import org.jspecify.annotations.NullMarked;
