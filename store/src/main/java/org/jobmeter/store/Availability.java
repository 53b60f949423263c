package org.jobmeter.store;

import org.jspecify.annotations.Nullable;

/** The mean numbers of a cluster's GPUs in the ledger periods that a time touches. */
public record Availability(
        double gpus, double free, @Nullable Double held_idle) {}
