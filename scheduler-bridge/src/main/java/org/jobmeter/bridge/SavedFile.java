package org.jobmeter.bridge;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.TextFiles;

/** A file that a scheduler wrote, or the saved output of one of its commands. */
public interface SavedFile {
    /** In the order in which files are read: a later kind has the better figures. */
    enum Kind {
        /** Rounded figures, for people. */
        LISTING,
        /** Several records for each run. */
        LOG,
        /** One whole record for each run, and possibly millions of them. */
        ACCOUNTING
    }

    Path path();

    Kind kind();

    Remarks remarks();

    void read(BufferedReader text, Consumer<JobEvent> events) throws IOException;

    /** The start of a file, by which its kind is told. */
    static String head(Path file) {
        try (BufferedReader text = TextFiles.open(file)) {
            char[] head = new char[1 << 20];
            return new String(head, 0, IOUtils.read(text, head)).lines().collect(Collectors.joining("\n"));
        } catch (IOException | UncheckedIOException e) {
            throw Failure.of("cannot read " + file, e);
        }
    }
}
