/** Wires the parts together, with the embedded servers where a site has none. */
@NullMarked
package org.jobmeter.cli.service;

import org.jspecify.annotations.NullMarked;
