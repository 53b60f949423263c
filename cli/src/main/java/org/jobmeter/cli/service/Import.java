package org.jobmeter.cli.service;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jobmeter.bridge.SavedFile;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Plausibility;
import org.jobmeter.schemas.TextFiles;
import org.jobmeter.store.Database;
import org.jobmeter.streams.finding.Thresholds;
import org.jobmeter.streams.run.ImportedRuns;
import org.jspecify.annotations.Nullable;

/** Reads a scheduler's saved files, those with the better figures last. */
public final class Import {
    private static final long SHOW_PROGRESS_BYTES = 20 << 20;
    private static final int BATCH = 10_000;

    private final Map<SavedFile, SavedFile.Kind> files = new LinkedHashMap<>();

    public Import(List<SavedFile> given) {
        given.stream()
                .map(file -> Map.entry(file, file.kind()))
                .sorted(Map.Entry.comparingByValue())
                .forEach(file -> files.put(file.getKey(), file.getValue()));
    }

    /** Passes on each event, and whether it comes from a file of whole records. */
    public void read(BiConsumer<JobEvent, Boolean> events) {
        files.forEach((file, kind) -> {
            try (BufferedReader text = TextFiles.open(file.path(), stream -> withProgress(stream, file.path()))) {
                file.read(text, event -> {
                    if (isPossible(event, file)) {
                        events.accept(event, kind == SavedFile.Kind.ACCOUNTING);
                    }
                });
            } catch (IOException | UncheckedIOException e) {
                throw Failure.of("cannot read " + file.path(), e);
            }
        });
    }

    private static boolean isPossible(JobEvent event, SavedFile file) {
        try {
            Plausibility.figures(event);
            return true;
        } catch (Failure e) {
            file.remarks()
                    .damaged(
                            "%s, job %.40s"
                                    .formatted(file.path(), event.getJob().getJobId()),
                            Failure.describe(e));
            return false;
        }
    }

    private static InputStream withProgress(InputStream stream, Path file) {
        long bytes = file.toFile().length();
        return bytes < SHOW_PROGRESS_BYTES
                ? stream
                : ProgressBar.wrap(
                        stream,
                        new ProgressBarBuilder()
                                .setTaskName(file.toFile().getName())
                                .setInitialMax(bytes)
                                .setUnit("MiB", 1 << 20)
                                .setStyle(ProgressBarStyle.ASCII)
                                .setConsumer(new ConsoleProgressBarConsumer(System.err, 80)));
    }

    /**
     * Makes the reports with no pipeline, a batch at a time, so that their number does not matter. Returns that number.
     *
     * @param database where to keep the finished ones, while the next batch is being made; null for nowhere
     */
    public long report(Thresholds thresholds, Consumer<List<JobReport>> printer, @Nullable Database database) {
        try (BackgroundWriter writer = new BackgroundWriter(database)) {
            List<JobReport> reports = new ArrayList<>();
            List<JobEvent> decisions = new ArrayList<>();
            AtomicLong count = new AtomicLong();
            Runnable flush = () -> {
                if (Thread.currentThread().isInterrupted()) {
                    throw new Failure("stopped");
                }
                writer.write(Replay.batch(decisions, reports));
                printer.accept(reports);
                count.addAndGet(reports.size());
                reports.clear();
                decisions.clear();
            };
            ImportedRuns runs = new ImportedRuns(thresholds, report -> {
                reports.add(report);
                if (reports.size() == BATCH) {
                    flush.run();
                }
            });
            read((event, whole) -> {
                if (!whole) { // Of a whole record, the report says all that there is to say.
                    decisions.add(event);
                }
                runs.add(event, whole);
            });
            runs.finish();
            flush.run();
            return count.get();
        }
    }
}
