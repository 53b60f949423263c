package org.jobmeter.collector.job;

import java.nio.file.Path;

/** Where a node's kernel and scheduler show their jobs. */
public record NodePaths(Path cgroups, Path proc, Path slurmdSpool) {}
