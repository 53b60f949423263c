package org.jobmeter.cli.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.bridge.SavedFile;
import org.jobmeter.bridge.lsf.LsfFile;
import org.jobmeter.bridge.lsf.LsfSite;
import org.jobmeter.bridge.lsf.LsfTimes;
import org.jobmeter.bridge.lsf.SyntheticLsf;
import org.jobmeter.cli.Simulated;
import org.jobmeter.reports.LsfReport;
import org.jobmeter.schemas.EnergyMethod;
import org.jobmeter.schemas.Finding;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Percentages;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.schemas.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LsfImportTest {
    private static final String CLUSTER_A = "lsf/logs/cluster-a-10.108/";

    @TempDir
    Path directory;

    private final Remarks remarks = new Remarks();

    private Map<String, JobReport> read(Path... files) {
        LsfTimes times = new LsfTimes(
                ZoneOffset.UTC, null, Clock.fixed(Instant.parse("2027-01-02T00:00:00Z"), ZoneOffset.UTC), remarks);
        Map<String, JobReport> reports = new TreeMap<>();
        new Import(Stream.of(files)
                        .<SavedFile>map(file -> new LsfFile(file, new LsfSite("c", null, null, false), times))
                        .toList())
                .report(
                        Simulated.SITE.thresholds(),
                        batch -> batch.forEach(report -> {
                            report.setIssuedAt(Instant.EPOCH);
                            assertThat(reports.put(report.getRunId(), report)).isNull();
                        }),
                        null);
        return reports;
    }

    private Map<String, JobReport> shared(String... names) {
        return read(Stream.of(names).map(Prerequisites::sharedData).toArray(Path[]::new));
    }

    private static JobReport job(Map<String, JobReport> reports, String id) {
        return reports.values().stream()
                .filter(report -> report.getJobId().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private Map<String, JobReport> synthetic(String text) throws IOException {
        return read(Files.writeString(directory.resolve("log"), text));
    }

    @Test
    void everyRealLogListingAndReportIsRead() throws IOException {
        try (Stream<Path> all = Files.walk(Prerequisites.sharedData("lsf"))) {
            assertThat(
                            all.filter(
                                    file -> Files.isRegularFile(file)
                                            && file.toString()
                                                    .matches(
                                                            ".*/(logs/.*|reports/.*|commands/(bjobs|bhist|bacct).*)(?<!expected\\.json)")))
                    .hasSizeGreaterThan(25)
                    .allSatisfy(file -> assertThat(read(file)).isNotEmpty());
        }
        assertThat(remarks.counts()).doesNotContainKeys("damaged records", "records with extra fields");
    }

    @ParameterizedTest
    @CsvSource({"lsb.acct lsb.acct.16, 85", "lsb.events, 87"})
    void theLogsAgreeWithLsfsOwnReadingOfThem(String files, int runs) {
        Map<String, JobReport> bacct = shared(CLUSTER_A + "bacct-l.txt");

        assertThat(bacct).hasSize(87);
        assertThat(shared(Stream.of(files.split(" ", -1)).map(CLUSTER_A::concat).toArray(String[]::new)))
                .hasSize(runs)
                .allSatisfy((runId, logged) -> {
                    JobReport listed = bacct.get(runId);
                    assertThat(logged)
                            .usingRecursiveComparison()
                            .comparingOnlyFields(
                                    "user",
                                    "queue",
                                    "project",
                                    "state",
                                    "ended_at",
                                    "wait_seconds",
                                    "run_seconds",
                                    "hosts",
                                    "cores",
                                    "gpu_count")
                            .isEqualTo(listed);
                    assertThat(logged.getCpuSeconds()).as(runId).isCloseTo(listed.getCpuSeconds(), within(0.006));
                });
    }

    @ParameterizedTest
    @CsvSource({
        "cluster-a-10.108/lsb.acct.expected.json, cluster-a-10.108/lsb.acct, cluster-a-10.108/lsb.acct.16",
        "lsb.acct-10.x-sites.expected.json, lsb.acct-10.1-sites, lsb.acct-10.108-sites"
    })
    void timesQueueProjectAndCpuAgreeWithAnotherParser(String expected, String first, String second)
            throws IOException {
        Map<String, JobReport> reports = shared("lsf/logs/" + first, "lsf/logs/" + second);
        ToDoubleFunction<String> seconds =
                clock -> Stream.of(clock.replaceFirst("^(\\d+)-", "$1:").split(":", -1))
                        .mapToDouble(Double::parseDouble)
                        .reduce(0, (sum, part) -> sum * 60 + part);

        assertThat(new ObjectMapper()
                        .readTree(
                                Prerequisites.sharedData("lsf/logs/" + expected).toFile()))
                .isNotEmpty()
                .allSatisfy(row -> {
                    Function<String, Instant> time =
                            key -> Instant.parse(row.get(key).asText() + "Z");
                    assertThat(reports.values())
                            .filteredOn(report ->
                                    report.getJobId().equals(row.get("job_id").asText())
                                            && report.getSubmittedAt().equals(time.apply("submit_time")))
                            .singleElement()
                            .satisfies(report -> {
                                assertThat(report)
                                        .extracting(
                                                JobReport::getStartedAt,
                                                JobReport::getEndedAt,
                                                JobReport::getQueue,
                                                JobReport::getProject)
                                        .containsExactly(
                                                time.apply("start_time"),
                                                time.apply("finish_time"),
                                                row.get("queue").asText(),
                                                row.get("project").asText());
                                if (!row.get("ru_utime").asText().contains("-")) {
                                    assertThat(report.getCpuSeconds())
                                            .isCloseTo(
                                                    seconds.applyAsDouble(row.get("ru_utime")
                                                                    .asText())
                                                            + seconds.applyAsDouble(row.get("ru_stime")
                                                                    .asText()),
                                                    within(1e-5));
                                }
                            });
                });
    }

    @Test
    void job54086HasLsfsOwnGpuFigures() {
        JobReport report = job(shared("../background/lsf-gpu-usage-report.txt"), "54086");

        assertThat(report)
                .extracting(JobReport::getGpuEnergyJoules, JobReport::getRunSeconds, JobReport::getCpuSeconds)
                .containsExactly(25_733.0, 123.0, 153.0);
        assertThat(report.getGpus())
                .extracting(
                        GpuUsage::getUuid,
                        GpuUsage::getSeconds,
                        GpuUsage::getEnergyMethod,
                        GpuUsage::getUtilization,
                        GpuUsage::getMemoryUtilization,
                        GpuUsage::getMemoryPeakBytes)
                .containsExactly(tuple(
                        null,
                        122.0,
                        EnergyMethod.SCHEDULER,
                        new Percentages(99.0, 100.0, 64.0),
                        new Percentages(28.0, 39.0, 9.0),
                        30_714_888_192L));
    }

    @Test
    void listingsThatWrapInMidWordAreUnwrapped() {
        JobReport report = job(shared("lsf/commands/bhist-l-gpu-8xh100-a-2025.txt"), "1131");

        assertThat(report.getRequest().getEffectiveRequirement())
                .isEqualTo(
                        "select[((ngpus>0)) && (type == local)] order[r15s:pg] rusage[ngpus_physical=8.00] span[hosts=1]");
        assertThat(report.getGpus()).extracting(GpuUsage::getSchedulerId).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
        assertThat(report.getGpuEnergyJoules()).isEqualTo(4_138_117);
        assertThat(Json.write(report)).doesNotContain("ilab");
    }

    @Test
    void realGpuJobsGetTheFindingsThatTheirFiguresCallFor() {
        assertThat(job(shared("lsf/commands/bhist-l-gpu-8xh100-a-2025.txt"), "1131")
                        .getFindings())
                .extracting(Finding::getEvidence)
                .containsExactly("Its 8 GPUs worked 7.1 % of the time.");
        assertThat(job(shared("lsf/commands/bhist-l-gpu-8xh100-b-2025.txt"), "1135")
                        .getFindings())
                .extracting(Finding::getCode, Finding::getEvidence)
                .containsExactly(
                        tuple("CPU_UNDER_REQUESTED", "It kept 8.2 cores busy, and had asked for 1."),
                        tuple("MEMORY_UNDER_REQUESTED", "It used 104.0 GiB, and had asked for none."),
                        tuple(
                                "GPU_LOW_UTILIZATION",
                                "1 of its 8 GPUs worked only 20.0 % of the time; the mean of all was 48.8 %."));
    }

    @ParameterizedTest
    @CsvSource({
        "commands/bjobs-l-gpu-done-2018.txt, GPU ID|Execution Time|Energy Consumed|Utilization|GPU Memory|CPU_TIME",
        "reports/runlimit-gpu.txt, (CPU time|Memory|Swap|Processes|Threads|Run time) :"
    })
    void lsfsOwnLinesComeBackLetterForLetter(String file, String pattern) throws IOException {
        Predicate<String> wanted = Pattern.compile(pattern).asPredicate();

        assertThat(LsfReport.of(shared("lsf/" + file).values().iterator().next())
                        .lines())
                .containsAll(Files.readAllLines(Prerequisites.sharedData("lsf/" + file)).stream()
                        .filter(wanted)
                        .toList());
    }

    @Test
    void sourcesThatDescribeOneRunAreMerged() {
        assertThat(shared(
                                "lsf/commands/bacct-l-2022.txt",
                                "lsf/commands/bjobs-l-2022.txt",
                                "lsf/commands/bhist-l-running-2022.txt")
                        .values())
                .extracting(JobReport::getState, JobReport::getCpuSeconds, JobReport::getMemoryPeakBytes)
                .containsExactly(tuple(JobState.COMPLETED, 3.37, 12L << 20));
        assertThat(shared(
                                CLUSTER_A + "lsb.acct",
                                CLUSTER_A + "lsb.acct.16",
                                CLUSTER_A + "lsb.events",
                                CLUSTER_A + "bacct-l.txt")
                        .values())
                .hasSize(87)
                .as("only the logs have it")
                .allMatch(report -> report.getExitCode() != null);
    }

    @Test
    void theFaultsOfOtherParsersAreNotOurs() {
        Map<String, JobReport> reports = shared(
                "lsf/logs/lsb.acct-9.11-compact-hosts",
                "lsf/logs/lsb.acct-10.108-sites",
                "lsf/logs/lsb.acct-10.1-sites");

        assertThat(job(reports, "404717"))
                .extracting(
                        JobReport::getRunSeconds,
                        JobReport::getSuspendedSeconds,
                        JobReport::getCores,
                        run -> run.getRequest().getTimeLimitSeconds())
                .containsExactly(40_368.0, 0.0, 128, 43_200L);
        assertThat(reports.values())
                .filteredOn(report -> "819".equals(report.getArrayId()))
                .hasSize(323)
                .allMatch(report -> report.getState() == JobState.CANCELLED && report.getGpuCount() == null);
        assertThat(job(reports, "908631"))
                .extracting(
                        JobReport::getStartedAt,
                        JobReport::getRunSeconds,
                        JobReport::getCpuSeconds,
                        JobReport::getExitCode)
                .containsOnlyNulls();
        assertThat(job(reports, "905984"))
                .extracting(JobReport::getCores, run -> run.getHosts().size(), JobReport::getMemoryRequestedBytes)
                .containsExactly(16, 1, null);
    }

    @Test
    void jobReportsGiveTheirEndsAndRequests() {
        assertThat(shared("lsf/reports/memlimit-gpu-appended.txt").values())
                .extracting(
                        JobReport::getState,
                        JobReport::getExitCode,
                        JobReport::getRunSeconds,
                        JobReport::getMemoryRequestedBytes,
                        JobReport::getGpuCount,
                        JobReport::getMemorySource)
                .containsExactly(
                        tuple(JobState.OUT_OF_MEMORY, 137, 24.0, 1L << 30, 1, Source.SCHEDULER),
                        tuple(JobState.TIMEOUT, 140, 616.0, 10L << 30, 1, Source.SCHEDULER));
    }

    @Test
    void aDamagedRecordIsCountedAndSoIsWhatIsPassedOver() throws IOException {
        IntFunction<String> good = id -> SyntheticLsf.finished(id, "1 \"n1\"", "", "0");

        Map<String, JobReport> reports = synthetic(good.apply(1) + good.apply(2).substring(0, 66) + "\n"
                + good.apply(3).replace(" 64 ", " sixty ") + "\"JOB_NOVELTY\" \"11.1\" 1100 4\n"
                + good.apply(5).replace("\n", " 1.015873 1.000000 0.000000\n"));

        assertThat(reports.values()).extracting(JobReport::getJobId).containsExactly("1", "5");
        assertThat(remarks.counts())
                .containsOnly(
                        entry("damaged records", 2L),
                        entry("records of unknown types", 1L),
                        entry("records with extra fields", 1L));
    }

    @Test
    void theGpuUsageBlockIsReadAsPairsAndOneThatIsNotUnderstoodIsCounted() throws IOException {
        JobReport report = job(
                synthetic(SyntheticLsf.finished(
                        1,
                        "1 \"n1\"",
                        "rusage[ngpus_physical=1.00]",
                        "1 \"n1\" 3 \"GPU_ID\" \"2\" \"energyConsumed\" \"900\" \"novel\" \"1\"")),
                "1");

        assertThat(report.getGpus())
                .extracting(GpuUsage::getSchedulerId, GpuUsage::getEnergyJoules)
                .containsExactly(tuple(2, 900.0));
        assertThat(remarks.counts()).containsOnly(entry("GPU usage values not understood", 1L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "logs/lsb.stream-10.1",
                "logs/lsb.acct-7.06-sites",
                "commands/bhist-l-gpu-8xh100-b-2025.txt",
                "commands/bjobs-o-finished.json",
                "reports/runlimit-gpu.txt"
            })
    void aFileAsPeopleSaveItGivesTheCleanResult(String name) throws IOException {
        Path clean = Prerequisites.sharedData("lsf/" + name);
        Path saved = directory.resolve("saved.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(saved))) {
            out.write(("\uFEFFHere is the file:\n\n$ cat it\n"
                            + Files.readString(clean).replaceAll("(?m) +$", "") + "\n\n")
                    .replace("\n", "\r\n")
                    .getBytes(UTF_8));
        }

        assertThat(read(saved)).isEqualTo(read(clean));
        assertThat(remarks.counts()).doesNotContainKey("damaged records");
    }

    @Test
    void aByteThatIsNotUtf8CostsOnlyThatCharacter() throws IOException {
        byte[] latin1 = SyntheticLsf.finished(1, "1 \"n1\"", "", "0")
                .replace("project1", "projé1")
                .getBytes(StandardCharsets.ISO_8859_1);

        assertThat(read(Files.write(directory.resolve("log"), latin1)).values())
                .extracting(JobReport::getProject, JobReport::getCpuSeconds)
                .containsExactly(tuple("proj\uFFFD1", 50.0));
    }
}
