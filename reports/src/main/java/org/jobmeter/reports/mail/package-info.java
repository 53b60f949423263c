/** Mail to the owners of jobs. */
@NullMarked
package org.jobmeter.reports.mail;

import org.jspecify.annotations.NullMarked;
