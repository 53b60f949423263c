package org.jobmeter.collector.spool;

import static java.util.Objects.requireNonNullElse;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.schemas.Count;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.PrivateFiles;
import org.jobmeter.schemas.Wire;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Samples that Kafka does not have yet, a file each, in order. When it is full, or its disk is, the oldest sample
 * without a job edge goes first: the counters in the next one still hold its energy.
 */
public final class Spool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);
    private static final int NAME_DIGITS = 18;
    private static final Pattern NAME = Pattern.compile("(\\d{" + NAME_DIGITS + "})\\.(edge|sample)");
    private static final long BLOCK_BYTES = 4096;
    /** How many samples are kept in memory while the disk takes none. */
    private static final int MAX_UNWRITTEN = 1000;

    /** A sample and its place in the spool. */
    record Kept(long number, NodeSample sample) {}

    private final Path directory;
    private final long limitBytes;
    private final FileChannel lock;
    private final NavigableMap<Long, Long> diskBytes = new TreeMap<>();
    private final NavigableSet<Long> details = new TreeSet<>();
    private final NavigableMap<Long, byte[]> unwritten = new TreeMap<>();
    private final Outage disk = new Outage(LOG, "The spool can be written again.");
    private long totalBytes;
    private long lastNumber;
    private long dropped;

    /** With Kafka there the sender asks for it at once, and it need not be read back. */
    private @Nullable Kept newest;

    public Spool(Path directory, long limitBytes) {
        this.directory = PrivateFiles.directory(directory);
        this.limitBytes = limitBytes;
        try (Stream<Path> files = Files.list(directory)) {
            FileChannel taken = PrivateFiles.tryLock(directory.resolve("lock"));
            if (taken == null) {
                throw new Failure("another collector is using the spool " + directory);
            }
            lock = taken;
            for (Path file : files.toList()) {
                Matcher name = NAME.matcher(file.toFile().getName());
                if (name.matches()) {
                    index(Long.parseLong(name.group(1)), name.group(2).equals("edge"), Files.size(file));
                }
            }
        } catch (IOException e) {
            throw Failure.of("cannot open the spool " + directory, e);
        }
    }

    Path directory() {
        return directory;
    }

    /** Whether a job starts or ends in the sample. */
    public static boolean hasEdge(NodeSample sample) {
        return sample.getReadings().stream()
                .flatMap(reading -> reading.getJobs().stream())
                .anyMatch(job -> job.getStarted() || job.getEnded());
    }

    /** The sample is the spool's from here on. */
    public synchronized void add(NodeSample sample) {
        while (totalBytes >= limitBytes || unwritten.size() >= MAX_UNWRITTEN) {
            dropOldest();
        }
        sample.setDroppedSamples(dropped);
        Count.SAMPLES_TAKEN.add(1);
        byte[] bytes = Wire.SAMPLES.encode(sample);
        // With Kafka there the file is gone in a moment, and not worth a wait for the disk.
        boolean sync = !diskBytes.isEmpty();
        long number = lastNumber + 1;
        index(number, hasEdge(sample), bytes.length);
        unwritten.put(number, bytes);
        write(sync);
        newest = new Kept(number, sample);
        notifyAll();
    }

    /** Also those that the disk refused earlier. */
    private void write(boolean sync) {
        for (Map.Entry<Long, byte[]> next = unwritten.firstEntry(); next != null; next = unwritten.firstEntry()) {
            try (FileOutputStream out = new FileOutputStream(file(next.getKey()).toFile())) {
                out.write(next.getValue());
                if (sync) {
                    out.getFD().sync();
                }
            } catch (IOException e) {
                disk.failed(Failure.of("cannot write to the spool " + directory, e));
                return;
            }
            unwritten.remove(next.getKey());
        }
        disk.succeeded();
    }

    private void index(long number, boolean edge, long size) {
        long blocks = (size / BLOCK_BYTES + 1) * BLOCK_BYTES;
        diskBytes.put(number, blocks);
        totalBytes += blocks;
        lastNumber = Math.max(lastNumber, number);
        if (!edge) {
            details.add(number);
        }
    }

    private void dropOldest() {
        // The very oldest is kept while possible: it may hold the first counters that a job has.
        Long detail = details.higher(diskBytes.firstKey());
        drop(detail == null ? diskBytes.firstKey() : detail, "the spool is full");
    }

    private void drop(long number, String reason) {
        remove(number);
        dropped++;
        Count.SAMPLES_DROPPED.add(1);
        if (Long.bitCount(dropped) == 1) {
            LOG.warn("{}: {} samples dropped so far", reason, dropped);
        }
    }

    /** The oldest samples; waits until there is one. */
    synchronized List<Kept> awaitOldest(int most) throws InterruptedException {
        while (diskBytes.isEmpty()) {
            wait();
        }
        Kept only = newest;
        newest = null;
        if (only != null && only.number() == diskBytes.firstKey()) {
            return List.of(only);
        }
        List<Kept> oldest = new ArrayList<>();
        for (long number : diskBytes.keySet().stream().limit(most).toList()) {
            try {
                byte[] bytes = unwritten.get(number);
                oldest.add(new Kept(
                        number, Wire.SAMPLES.decode(bytes == null ? contents(number) : bytes, NodeSample.class)));
            } catch (IOException | Failure e) {
                drop(number, file(number) + " cannot be read (" + Failure.describe(e) + ")");
            }
        }
        return oldest;
    }

    /** Not through a channel, which an interrupt would close so that the file seemed unreadable. */
    private byte[] contents(long number) throws IOException {
        try (InputStream in = new FileInputStream(file(number).toFile())) {
            return in.readAllBytes();
        }
    }

    synchronized void remove(long number) {
        try {
            Files.deleteIfExists(file(number));
        } catch (IOException e) {
            disk.failed(Failure.of("cannot remove from the spool " + directory, e));
        }
        totalBytes -= requireNonNullElse(diskBytes.remove(number), 0L);
        details.remove(number);
        unwritten.remove(number);
        notifyAll();
    }

    /** Gives the sender a moment to finish. What it does not send stays for the next start. */
    public synchronized void awaitEmpty(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!diskBytes.isEmpty() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    private Path file(long number) {
        String digits = Long.toString(number);
        return directory.resolve(
                "0".repeat(NAME_DIGITS - digits.length()) + digits + (details.contains(number) ? ".sample" : ".edge"));
    }

    @Override
    public synchronized void close() {
        write(true);
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
