package org.jobmeter.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedOutputStream;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.schemas.FreePort;
import org.jobmeter.schemas.Gauge;
import org.jobmeter.schemas.GpuProfile;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Prometheus or VictoriaMetrics from the testbed's root, at its default settings, fed by remote write or by scraping. */
final class Peer implements Contender {
    /** The programs. */
    enum Kind {
        VICTORIA_METRICS(
                "victoria-metrics -httpListenAddr=%s -storageDataPath=%s/data -promscrape.config=%2$s/scrape.yml -loggerLevel=ERROR"),
        PROMETHEUS(
                "prometheus --web.listen-address=%s --storage.tsdb.path=%s/data --config.file=%2$s/scrape.yml --web.enable-remote-write-receiver --log.level=error");

        private final String command;

        Kind(String command) {
            this.command = command;
        }
    }

    private final Path root = Path.of(requireNonNull(System.getenv("TESTBED_ROOT")));
    private final Path directory = Files.createTempDirectory(root.resolve("var/tmp"), "peer");
    private final String address = "127.0.0.1:" + FreePort.find();
    private final HttpServer targets =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1000);
    private final Process process;

    /** With any targets, it scrapes each once a second, and gets what the function gives. */
    Peer(Kind kind, int targetCount, Supplier<NodeSample> scraped) throws IOException, InterruptedException {
        targets.createContext("/", exchange -> {
            try (exchange) {
                byte[] page = page(scraped.get());
                exchange.sendResponseHeaders(200, page.length);
                exchange.getResponseBody().write(page);
            }
        });
        targets.start();
        Files.writeString(
                directory.resolve("scrape.yml"),
                Json.write(Map.of(
                        "scrape_configs",
                        List.of(Map.of(
                                "job_name",
                                "nodes",
                                "scrape_interval",
                                "1s",
                                "static_configs",
                                IntStream.range(0, targetCount)
                                        .mapToObj(node -> Map.of(
                                                "targets",
                                                List.of(
                                                        "127.0.0.1:"
                                                                + targets.getAddress()
                                                                        .getPort()),
                                                "labels",
                                                Map.of("host", "node" + node)))
                                        .toList())))));
        process = new ProcessBuilder(
                        ("chroot " + root + " " + kind.command.formatted(address, "/" + root.relativize(directory)))
                                .split(" ", -1))
                .inheritIO()
                .start();
        Thread.sleep(3_000);
    }

    private interface Values {
        void add(String name, String label, String id, @Nullable Number value);
    }

    /** The same 128 that jobmeter gets. */
    private static void values(Reading reading, Values values) {
        for (GpuReading gpu : reading.getGpus()) {
            GpuProfile profile = requireNonNull(gpu.getProfile());
            Iterator<String> names = List.of(
                            "energy",
                            "power",
                            "utilization",
                            "memory_utilization",
                            "sm_active",
                            "memory_used",
                            "occupancy",
                            "tensor",
                            "dram",
                            "pcie_sent",
                            "pcie_received",
                            "temperature")
                    .iterator();
            Stream.<@Nullable Number>of(
                            gpu.getEnergyMillijoules(),
                            mean(gpu.getPowerWatts()),
                            mean(gpu.getUtilization()),
                            mean(gpu.getMemoryUtilization()),
                            mean(gpu.getSmActive()),
                            gpu.getMemoryUsedBytes(),
                            profile.getSmOccupancy(),
                            profile.getTensorActive(),
                            profile.getDramActive(),
                            profile.getPcieSentBytesPerSecond(),
                            profile.getPcieReceivedBytesPerSecond(),
                            requireNonNull(gpu.getHealth()).getTemperatureCelsius())
                    .forEach(value -> values.add(names.next(), "gpu", Integer.toString(gpu.getGpu()), value));
        }
        for (JobReading job : reading.getJobs()) {
            Iterator<String> names = List.of(
                            "cpu",
                            "system_cpu",
                            "cpu_wait",
                            "memory",
                            "memory_peak",
                            "memory_with_cache",
                            "processes",
                            "threads")
                    .iterator();
            Stream.<@Nullable Number>of(
                            job.getCpuMicroseconds(),
                            job.getSystemCpuMicroseconds(),
                            job.getCpuWaitMicroseconds(),
                            job.getMemoryAverageBytes(),
                            job.getMemoryPeakBytes(),
                            job.getMemoryWithCachePeakBytes(),
                            job.getProcesses(),
                            job.getThreads())
                    .forEach(value -> values.add(names.next(), "job_id", job.getNodeJobId(), value));
        }
    }

    private static float mean(@Nullable Gauge gauge) {
        return requireNonNull(gauge).getAvg();
    }

    /** As an exporter would have it: 41.3, and not the float's 41.29999923706055. */
    private static double decimal(@Nullable Number value) {
        return value instanceof Float known
                ? Math.rint(known * 1000.0) / 1000
                : requireNonNull(value).doubleValue();
    }

    /** A scrape gets any node's values, so jobs are named by their place, or the series would never repeat. */
    private static byte[] page(NodeSample sample) {
        Reading reading = sample.getReadings().get(0);
        IntStream.range(0, reading.getJobs().size())
                .forEach(place -> reading.getJobs().get(place).setNodeJobId(Integer.toString(place)));
        StringBuilder page = new StringBuilder();
        values(
                reading,
                (name, label, id, value) ->
                        page.append(name + "{" + label + "=\"" + id + "\"} " + decimal(value) + "\n"));
        return page.toString().getBytes(UTF_8);
    }

    private interface Fields {
        void write(CodedOutputStream out) throws IOException;
    }

    private static byte[] message(Fields fields) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            CodedOutputStream out = CodedOutputStream.newInstance(bytes, 64);
            fields.write(out);
            out.flush();
            return bytes.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record Series(String name, String label, String id) {}

    private record Point(double value, long atMs) {}

    /** One request for a node's sample, with each series once. */
    @Override
    public void send(List<SpecificRecord> records) {
        if (!(records.get(0) instanceof NodeSample sample)) {
            return;
        }
        Map<Series, List<Point>> series = new LinkedHashMap<>();
        sample.getReadings()
                .forEach(reading -> values(reading, (name, label, id, value) -> series.computeIfAbsent(
                                new Series(name, label, id), unused -> new ArrayList<>())
                        .add(new Point(decimal(value), reading.getAtMs()))));
        byte[] request = message(out -> {
            for (Map.Entry<Series, List<Point>> one : series.entrySet()) {
                out.writeByteArray(1, timeSeries(sample.getHost(), one.getKey(), one.getValue()));
            }
        });
        try {
            HttpURLConnection http = (HttpURLConnection)
                    URI.create("http://" + address + "/api/v1/write").toURL().openConnection();
            http.setDoOutput(true);
            http.setRequestProperty("Content-Encoding", "snappy");
            http.setRequestProperty("Content-Type", "application/x-protobuf");
            http.getOutputStream().write(Snappy.compress(request));
            http.getInputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] timeSeries(String host, Series series, List<Point> points) {
        return message(out -> {
            for (Map.Entry<String, String> label : new TreeMap<>(
                            Map.of("__name__", series.name(), "host", host, series.label(), series.id()))
                    .entrySet()) {
                out.writeByteArray(1, message(pair -> {
                    pair.writeString(1, label.getKey());
                    pair.writeString(2, label.getValue());
                }));
            }
            for (Point point : points) {
                out.writeByteArray(2, message(pair -> {
                    pair.writeDouble(1, point.value());
                    pair.writeInt64(2, point.atMs());
                }));
            }
        });
    }

    @Override
    public Map<String, ProcessHandle> parts() {
        return Map.of("server", process.toHandle());
    }

    @Override
    public void drain() throws InterruptedException {
        Thread.sleep(2_000);
    }

    /** It is stopped for this, so that all is on disk. */
    @Override
    public double storedBytes() {
        process.destroy();
        process.onExit().join();
        return (double) org.apache.commons.io.FileUtils.sizeOfDirectory(directory.toFile());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        targets.stop(0);
        org.apache.commons.io.FileUtils.deleteQuietly(directory.toFile());
    }
}
