package org.jobmeter.bridge;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;

/** A listing in which a certain line begins each job. It is read a job at a time, so its size does not matter. */
public record Sections(Path file, Pattern start, Remarks remarks) {
    /** What follows in a longer one is the job's own output. */
    private static final int LONGEST = 4 << 20;

    /** Returns whether there was any job. The reader throws a {@link Failure} for one that is damaged. */
    public boolean read(BufferedReader text, Function<String, List<JobEvent>> reader, Consumer<JobEvent> events)
            throws IOException {
        StringBuilder section = new StringBuilder();
        long firstLine = 0;
        long number = 0;
        for (String line = text.readLine(); line != null; line = text.readLine()) {
            number++;
            if (start.matcher(line).lookingAt()) {
                read(section, firstLine, reader).forEach(events);
                section.setLength(0);
                firstLine = number;
            }
            if (firstLine > 0 && section.length() < LONGEST) {
                section.append(line).append('\n');
            }
        }
        read(section, firstLine, reader).forEach(events);
        return firstLine > 0;
    }

    private List<JobEvent> read(StringBuilder section, long line, Function<String, List<JobEvent>> reader) {
        try {
            return section.isEmpty() ? List.of() : reader.apply(section.toString());
        } catch (Failure e) {
            remarks.damaged(file + ", line " + line, Failure.describe(e));
            return List.of();
        }
    }
}
