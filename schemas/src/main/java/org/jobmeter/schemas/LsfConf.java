package org.jobmeter.schemas;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One of LSF's configuration files, without its comments. */
public record LsfConf(String text) {
    public static LsfConf read(Path file) throws IOException {
        try (BufferedReader text = TextFiles.open(file)) {
            return new LsfConf(
                    text.lines().map(line -> line.replaceFirst("#.*", "")).collect(Collectors.joining("\n")));
        }
    }

    /** The last value given to a key, which is a regular expression. */
    public Optional<String> value(String key) {
        return Pattern.compile("(?m)^\\h*" + key + "\\h*=\\h*\"?([^\"\\s]+)")
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .reduce((first, last) -> last);
    }
}
