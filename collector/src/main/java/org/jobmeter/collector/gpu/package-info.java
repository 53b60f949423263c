/** GPU readings through NVIDIA's management library. */
@NullMarked
package org.jobmeter.collector.gpu;

import org.jspecify.annotations.NullMarked;
