package org.jobmeter.collector.job;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads files under /proc and /sys, where one that has vanished or is not offered means only an unknown value. */
public final class KernelFiles {
    private static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[4096]);

    /** Room for the ids of 100,000 threads. A job decides how long its environment and its title are. */
    private static final int MOST_BYTES = 1 << 20;

    private KernelFiles() {}

    /** The file's text, or none. Latin-1, since process names can hold any bytes. */
    public static String text(Path file) {
        return text(file.toFile());
    }

    /** The same for a file that is read at every poll, where making its name would cost as much as reading it. */
    static String text(File file) {
        try (InputStream in = new FileInputStream(file)) {
            byte[] buffer = BUFFER.get();
            int length = in.readNBytes(buffer, 0, buffer.length);
            String text = new String(buffer, 0, length, StandardCharsets.ISO_8859_1);
            return length < buffer.length
                    ? text
                    : text + new String(in.readNBytes(MOST_BYTES), StandardCharsets.ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }

    static @Nullable Long number(File file) {
        return numberAt(text(file), 0);
    }

    /** The number on the line that begins with the key, as in {@code anon 123} or {@code VmHWM: 4 kB}. */
    static @Nullable Long value(String text, String key) {
        for (int at = text.indexOf(key); at >= 0; at = text.indexOf(key, at + 1)) {
            int end = at + key.length();
            if ((at == 0 || text.charAt(at - 1) == '\n') && end < text.length() && text.charAt(end) <= ' ') {
                return numberAt(text, end);
            }
        }
        return null;
    }

    static long valueOrZero(String text, String key) {
        return requireNonNullElse(value(text, key), 0L);
    }

    static @Nullable Long numberAt(String text, int from) {
        int start = from;
        while (start < text.length() && text.charAt(start) <= ' ') {
            start++;
        }
        int end = start;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return end == start ? null : Long.parseUnsignedLong(text, start, end, 10);
    }

    /** The entries of a directory whose names are numbers. */
    static Set<Integer> numbered(Path directory) {
        Set<Integer> numbers = new HashSet<>();
        for (String name : requireNonNullElse(directory.toFile().list(), new String[0])) {
            if (Character.isDigit(name.charAt(0))) {
                numbers.add(Integer.valueOf(name));
            }
        }
        return numbers;
    }

    static List<Path> directories(Path parent, Predicate<String> name) {
        File[] children = parent.toFile().listFiles((in, child) -> name.test(child));
        return children == null
                ? List.of()
                : Stream.of(children)
                        .filter(File::isDirectory)
                        .map(File::toPath)
                        .toList();
    }

    static @Nullable Long inode(Path path) {
        try {
            return (Long) Files.getAttribute(path, "unix:ino");
        } catch (IOException gone) {
            return null;
        }
    }
}
