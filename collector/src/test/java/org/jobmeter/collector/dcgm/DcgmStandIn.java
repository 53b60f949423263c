package org.jobmeter.collector.dcgm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import org.jobmeter.collector.gpu.StandIn;

/** The C stand-in for DCGM, compiled into a directory in both versions. Its source describes the lines that it reads. */
public record DcgmStandIn(Path directory) {
    public static DcgmStandIn compile(Path directory) throws IOException, InterruptedException {
        for (int major : List.of(3, 4)) {
            StandIn.compile(
                    DcgmStandIn.class, "dcgm-stand-in.c", directory.resolve("libdcgm.so." + major), "-DMAJOR=" + major);
        }
        return new DcgmStandIn(directory);
    }

    public DcgmStandIn show(String... lines) throws IOException {
        StandIn.replace(directory.resolve("dcgm.txt"), lines);
        return this;
    }

    public Dcgm client(Dcgm.Use use, LongSupplier clockMs) {
        return new Dcgm(
                Dcgm.LIBRARIES.stream()
                        .map(name -> directory.resolve(name).toString())
                        .toList(),
                "127.0.0.1:5555",
                use,
                clockMs);
    }

    public boolean locksOutProfilers() {
        return Files.exists(directory.resolve("profiling"));
    }
}
