package org.jobmeter.collector.log;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.NodeSample;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A log of one host's GPUs. Its times are local ones. */
public final class GpuLog {
    private static final Logger LOG = LoggerFactory.getLogger(GpuLog.class);

    private final Path file;
    private final String cluster;
    private final String host;
    private final ZoneId zone;
    private final long pollMs;

    /** Reads the log through, and refuses one that cannot be understood. */
    public GpuLog(Path file, String cluster, String host, ZoneId zone) {
        this.file = file;
        this.cluster = cluster;
        this.host = host;
        this.zone = zone;
        List<Row> first = new ArrayList<>();
        Optional<String> damage = new Rows(file, zone).read(row -> {
            if (first.size() < Survey.ROWS) {
                first.add(row);
            }
        });
        Survey survey = new Survey(first);
        if (survey.mixesGpus()) {
            throw new Failure(file + " has rows of several GPUs and no column that tells them apart:"
                    + " add index (or uuid) to --query-gpu");
        }
        damage.ifPresent(LOG::warn);
        pollMs = survey.pollMs();
    }

    public void read(Consumer<? super NodeSample> samples) {
        Folding folding = new Folding(cluster, host, pollMs, samples::accept);
        new Rows(file, zone).read(folding::add);
        folding.finish();
    }
}
