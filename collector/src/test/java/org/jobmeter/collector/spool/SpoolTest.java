package org.jobmeter.collector.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.PrivateFiles;
import org.jobmeter.schemas.Reading;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
    private static final long BLOCK = 4096;

    @TempDir
    Path directory;

    static NodeSample sample(long sequence, boolean edge) {
        JobReading job = JobReading.newBuilder()
                .setNodeJobId("1")
                .setInstance(1)
                .setStarted(edge)
                .build();
        return NodeSample.newBuilder()
                .setCluster("c")
                .setHost("n1")
                .setCollectorId("a")
                .setSequence(sequence)
                .setIntervalMs(10_000)
                .setReadings(List.of(new Reading(sequence * 10_000, 1, List.of(), List.of(job))))
                .build();
    }

    private static List<Long> sequences(Spool spool) throws InterruptedException {
        return spool.awaitOldest(Integer.MAX_VALUE).stream()
                .map(kept -> kept.sample().getSequence())
                .toList();
    }

    @Test
    void keepsWhatWasNotSentInOrderAcrossARestart() throws InterruptedException {
        try (Spool spool = new Spool(directory, 100 * BLOCK)) {
            LongStream.rangeClosed(1, 12).forEach(n -> spool.add(sample(n, n % 3 == 0)));
            spool.awaitOldest(9).forEach(kept -> spool.remove(kept.number()));
        }
        try (Spool spool = new Spool(directory, 100 * BLOCK)) {
            spool.add(sample(13, false));

            assertThat(sequences(spool)).containsExactly(10L, 11L, 12L, 13L);
        }
    }

    @Test
    void whenFullDropsTheOldestDetailKeepsTheEdgesAndCounts() throws InterruptedException {
        try (Spool spool = new Spool(directory, 5 * BLOCK)) {
            LongStream.rangeClosed(1, 9).forEach(n -> spool.add(sample(n, n == 3)));

            assertThat(sequences(spool)).containsExactly(1L, 3L, 7L, 8L, 9L);
            assertThat(spool.awaitOldest(5).get(4).sample().getDroppedSamples()).isEqualTo(4);
            assertThat(directory.toFile().list()).hasSize(5 + 1); // With the lock.
        }
    }

    @Test
    void passesOverAFileThatACrashCutShortAndCountsIt() throws Exception {
        try (Spool spool = new Spool(directory, 100 * BLOCK)) {
            LongStream.rangeClosed(1, 3).forEach(n -> spool.add(sample(n, false)));
        }
        Path second = directory.resolve("000000000000000002.sample");
        Files.write(second, Arrays.copyOf(Files.readAllBytes(second), 20));
        try (Spool spool = new Spool(directory, 100 * BLOCK)) {
            assertThat(sequences(spool)).containsExactly(1L, 3L);
            spool.add(sample(4, false));
            assertThat(spool.awaitOldest(3).get(2).sample().getDroppedSamples()).isEqualTo(1);
        }
    }

    @Test
    void holdsSamplesInMemoryWhileTheDiskIsFull() throws Exception {
        try (Spool spool = new Spool(directory, 100 * BLOCK)) {
            Files.createSymbolicLink(directory.resolve("000000000000000002.sample"), Path.of("/dev/full"));
            LongStream.rangeClosed(1, 3).forEach(n -> spool.add(sample(n, false)));

            assertThat(sequences(spool)).containsExactly(1L, 2L, 3L);
        }
    }

    @Test
    void whatTheDiskRefusedIsWrittenOnceItHasRoom() throws Exception {
        try (Spool spool = new Spool(directory, 100 * BLOCK)) {
            Path full = Files.createSymbolicLink(directory.resolve("000000000000000001.sample"), Path.of("/dev/full"));
            spool.add(sample(1, false));
            Files.delete(full);
            spool.add(sample(2, false));

            assertThat(full).isNotEmptyFile();
        }
    }

    @Test
    void staysBoundedWhileTheDiskTakesNothing() throws Exception {
        Path gone = directory.resolve("spool");
        try (Spool spool = new Spool(gone, Long.MAX_VALUE)) {
            PrivateFiles.deleteTree(gone);
            LongStream.rangeClosed(1, 1500).forEach(n -> spool.add(sample(n, n == 2)));

            assertThat(sequences(spool)).hasSize(1000).startsWith(1L, 2L, 503L).endsWith(1500L);
        }
    }
}
