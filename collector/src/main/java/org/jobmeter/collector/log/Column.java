package org.jobmeter.collector.log;

import java.util.List;
import java.util.stream.Stream;

/** The columns that are read, each under its names in order of preference. */
enum Column {
    TIMESTAMP("timestamp"),
    INDEX("index"),
    UUID("uuid gpu_uuid"),
    OTHER_ID("pci.bus_id gpu_bus_id serial gpu_serial"),
    NAME("name gpu_name"),
    COUNT("count"),
    // The average leaves out less of the time between two rows than an instant does.
    POWER("power.draw.average power.draw power.draw.instant"),
    UTILIZATION("utilization.gpu"),
    MEMORY_UTILIZATION("utilization.memory"),
    MEMORY_USED("memory.used"),
    MEMORY_TOTAL("memory.total");

    private final String names;

    Column(String names) {
        this.names = names;
    }

    /** Where the column is in a header whose names are bare and in lower case, the best place first. */
    int[] placesIn(List<String> header) {
        return Stream.of(names.split(" ", -1))
                .mapToInt(header::indexOf)
                .filter(place -> place >= 0)
                .toArray();
    }
}
