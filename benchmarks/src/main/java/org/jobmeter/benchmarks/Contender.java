package org.jobmeter.benchmarks;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.collector.job.KernelFiles;

/** A system that is given a fleet's values, with the processes whose CPU time counts. */
interface Contender extends AutoCloseable {
    Map<String, ProcessHandle> parts();

    /** Returns once they are taken. Several threads call it. */
    void send(List<SpecificRecord> records);

    /** Waits until all that was sent has been dealt with. */
    void drain() throws InterruptedException;

    double storedBytes();

    /** Of each part, with its children, living and dead. */
    default Map<String, Double> cpuSeconds() {
        Map<String, Double> seconds = new LinkedHashMap<>();
        parts().forEach((name, process) -> seconds.put(
                name,
                Stream.concat(Stream.of(process), process.descendants())
                        .mapToDouble(Contender::cpuSeconds)
                        .sum()));
        return seconds;
    }

    private static double cpuSeconds(ProcessHandle process) {
        String stat = KernelFiles.text(Path.of("/proc/" + process.pid() + "/stat"));
        return Stream.of(stat.substring(stat.lastIndexOf(')') + 1).split(" ", -1))
                        .skip(12)
                        .limit(4)
                        .mapToLong(Long::parseLong)
                        .sum()
                / 100.0;
    }

    @Override
    void close();
}
