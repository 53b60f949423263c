package org.jobmeter.schemas;

import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Text files as people save them: in UTF-8, or in what a byte order mark says. A bad byte costs one character. */
public final class TextFiles {
    private TextFiles() {}

    public static BufferedReader open(Path file) throws IOException {
        return open(file, stream -> stream);
    }

    /** A file whose name ends in .gz is unpacked. The wrapper sees the bytes as they are stored. */
    public static BufferedReader open(Path file, UnaryOperator<InputStream> wrapper) throws IOException {
        InputStream stored = wrapper.apply(Files.newInputStream(file));
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(file.toString().endsWith(".gz") ? new GZIPInputStream(stored, 1 << 16) : stored)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return BoundedLines.of(new InputStreamReader(in, requireNonNullElse(in.getBOMCharsetName(), "UTF-8")));
    }

    /** A properties file's entries, without the blanks around a key or a value, of whatever kind. */
    public static Map<String, String> properties(Path file) throws IOException {
        Properties properties = new Properties();
        try (Reader text = open(file)) {
            properties.load(text);
        } catch (IllegalArgumentException badEscape) {
            throw new IOException(badEscape.getMessage(), badEscape);
        }
        Map<String, String> entries = new TreeMap<>();
        properties.forEach((key, value) -> entries.put(stripped(key), stripped(value)));
        return entries;
    }

    private static String stripped(Object text) {
        return text.toString().replaceAll("^\\h++|(?<!\\h)\\h++$", "");
    }

    public static boolean endsWithLineBreak(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - 2)); // Two, for UTF-16.
            String end = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            return end.contains("\n") ? !end.matches("\n[^\0\n]") : end.contains("\r");
        }
    }
}
