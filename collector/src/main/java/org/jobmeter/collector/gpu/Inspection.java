package org.jobmeter.collector.gpu;

import java.util.List;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuHealth;

/** What is asked of a GPU only once a reading: how it is set up now, its health, and what GPM has counted. */
record Inspection(Gpu gpu, GpuHealth health, List<Activity> activities) {}
