package org.jobmeter.collector.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jobmeter.collector.Collector;
import org.jobmeter.collector.Node;
import org.jobmeter.collector.NodeClock;
import org.jobmeter.collector.gpu.Gpus;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.Prerequisites;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real cgroups of the unified hierarchy, made below this process's own. */
class LiveCgroupTest {
    private Path root;

    @BeforeEach
    void makeRoot() throws IOException {
        Optional<String> own = Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                .filter(line -> line.startsWith("0::"))
                .findFirst();
        Optional<Path> parent = own.stream()
                .flatMap(line -> Stream.of("/sys/fs/cgroup", "/sys/fs/cgroup/unified")
                        .map(mount -> Path.of(mount, line.substring(3))))
                .filter(path -> Files.isWritable(path.resolve("cgroup.subtree_control")))
                .findFirst();
        Prerequisites.require(parent.isPresent(), "the right to make cgroups of version 2");
        root = Files.createDirectory(parent.orElseThrow().resolve("jobmeter-test-" + UUID.randomUUID()));
    }

    @AfterEach
    void removeCgroups() throws IOException {
        if (root != null) {
            try (Stream<Path> all = Files.walk(root)) {
                for (Path cgroup : all.filter(Files::isDirectory)
                        .sorted(Comparator.reverseOrder())
                        .toList()) {
                    Files.delete(cgroup);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"system.slice/slurmstepd.scope/job_5/step_0, 5", "lsf/cluster1/job.9[1].30675.1775295256/leaf, 9[1]"})
    void theKernelWakesTheCollectorWhenAJobStartsAndWhenItsCgroupEmpties(String path, String nodeJobId)
            throws Exception {
        List<JobReading> edges = new CopyOnWriteArrayList<>();
        Jobs jobs = Jobs.ofSchedulers(new NodePaths(root, Path.of("/proc"), root));
        // With readings an hour apart, only an edge can bring one.
        Node node = new Node("c", "n1", null, Duration.ofHours(1), Duration.ZERO);
        try (Collector collector = new Collector(
                node,
                NodeClock.ofThisMachine(),
                new Gpus("libnone.so"),
                jobs,
                sample -> edges.addAll(sample.getReadings().get(0).getJobs()))) {
            collector.read();
            Thread thread = new Thread(collector::run);
            thread.start();
            Path procs = Files.createDirectories(root.resolve(path)).resolve("cgroup.procs");
            Process job = new ProcessBuilder(
                            "sh",
                            "-c",
                            "echo $$ >\"$0\"; head -c 100M /dev/zero | sha256sum; read -r _",
                            procs.toString())
                    .start();
            await().until(() -> !edges.isEmpty());
            job.getOutputStream().close();
            job.waitFor();
            await().until(() -> edges.size() == 2);
            thread.interrupt();
            thread.join();

            assertThat(edges)
                    .extracting(JobReading::getNodeJobId, JobReading::getStarted, JobReading::getEnded)
                    .containsExactly(tuple(nodeJobId, true, false), tuple(nodeJobId, false, true));
            assertThat(edges.get(1).getCpuMicroseconds())
                    .isEqualTo(KernelFiles.value(Files.readString(procs.resolveSibling("cpu.stat")), "usage_usec"));
        }
    }
}
