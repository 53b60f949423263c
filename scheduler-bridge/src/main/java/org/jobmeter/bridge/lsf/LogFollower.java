package org.jobmeter.bridge.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.schemas.Unavailable;

/**
 * Follows a log and the files that it is rotated to. Files are known by their inodes, so a rename loses nothing, however
 * many there are between two polls. A record that is half written waits for its other half.
 */
final class LogFollower {
    private static final int CHUNK_BYTES = 8 << 20;

    /** How far a file has been read, and how its first record began: an inode can be used again. */
    private record Place(long bytes, long lines, String head) {}

    private final Path log;
    private final LogRecords records;
    private final Pattern names;
    private Map<Object, Place> places = new HashMap<>();

    LogFollower(Path log, LogRecords records) {
        this.log = log.toAbsolutePath();
        this.records = records;
        names = Pattern.compile(Pattern.quote(log.toFile().getName()) + "(\\.\\d[\\dTZ:._-]*)?");
    }

    /**
     * Reads what is new, and returns whether a record is half written.
     *
     * @param skipBefore archives that were last written before this are not read
     */
    boolean poll(Instant skipBefore, Runnable afterEachChunk) {
        Map<Object, Place> reached = new HashMap<>(places);
        Set<Object> present = new HashSet<>();
        boolean partial = false;
        try (Stream<Path> all = Files.list(log.getParent())) {
            Map<Path, BasicFileAttributes> files = new HashMap<>();
            for (Path file : all.filter(
                            file -> names.matcher(file.toFile().getName()).matches())
                    .toList()) {
                files.put(file, Files.readAttributes(file, BasicFileAttributes.class));
            }
            if (files.isEmpty()) {
                throw new NoSuchFileException(log.toString());
            }
            Comparator<Map.Entry<Path, BasicFileAttributes>> oldestFirst =
                    Comparator.comparing(file -> file.getKey().equals(log));
            for (Map.Entry<Path, BasicFileAttributes> file : files.entrySet().stream()
                    .sorted(oldestFirst.thenComparing(file -> file.getValue().lastModifiedTime()))
                    .toList()) {
                BasicFileAttributes attributes = file.getValue();
                present.add(attributes.fileKey());
                if (file.getKey().equals(log)
                        || !attributes.lastModifiedTime().toInstant().isBefore(skipBefore)) {
                    partial = read(file.getKey(), attributes.fileKey(), reached, afterEachChunk);
                }
            }
            reached.keySet().retainAll(present);
        } catch (IOException e) {
            throw new Unavailable("cannot read LSF's log", e);
        } finally {
            places = reached;
        }
        return partial;
    }

    private boolean read(Path file, Object inode, Map<Object, Place> reached, Runnable afterEachChunk)
            throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            if (!inode.equals(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey())) {
                throw new IOException(file + " was rotated while it was being opened");
            }
            // Past the first line, which LSF rewrites in an archive of lsb.events.
            String head = latin1(in, 128, 256);
            Place place = reached.getOrDefault(inode, new Place(0, 0, head));
            if (place.bytes() > in.length() || !head.startsWith(place.head())) {
                place = new Place(0, 0, head);
            }
            for (int size = CHUNK_BYTES; place.bytes() < in.length(); ) {
                String chunk = latin1(in, place.bytes(), size);
                int whole = wholeRecords(chunk);
                if (whole == 0 && chunk.length() < size) {
                    return true;
                }
                size = whole == 0 ? Math.multiplyExact(size, 2) : CHUNK_BYTES;
                String text = new String(chunk.substring(0, whole).getBytes(StandardCharsets.ISO_8859_1), UTF_8);
                long lines = records.read(file.toString(), place.lines(), new BufferedReader(new StringReader(text)));
                place = new Place(place.bytes() + whole, lines, head);
                reached.put(inode, place);
                afterEachChunk.run();
            }
        }
        return false;
    }

    private static String latin1(RandomAccessFile in, long from, int most) throws IOException {
        byte[] bytes = new byte[(int) Math.max(0, Math.min(most, in.length() - from))];
        in.seek(from);
        in.readFully(bytes);
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    /** The length of the text without a last record that does not end in a line break outside its strings. */
    private static int wholeRecords(String text) {
        int end = text.lastIndexOf('\n') + 1;
        int start = end;
        while (start > 0) {
            start = text.lastIndexOf('\n', start - 2) + 1;
            if (Tokens.startsRecord(text.substring(start, Math.min(end, start + 64)))) {
                return LogRecords.isInString(text.substring(start, end)) ? start : end;
            }
        }
        return end;
    }
}
