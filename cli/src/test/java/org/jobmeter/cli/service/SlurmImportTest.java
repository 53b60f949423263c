package org.jobmeter.cli.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.bridge.slurm.SlurmFile;
import org.jobmeter.cli.Simulated;
import org.jobmeter.schemas.GpuUsage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Prerequisites;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SlurmImportTest {
    private static final String UIO =
            "JobID,JobIDRaw,User,Account,State,Start,End,AveCPU,AveDiskRead,AveDiskWrite,AveRSS,AveVMSize,ElapsedRaw,ExitCode,Layout,MaxRSS,MaxVMSize,"
                    + "MinCPU,ReqCPUS,ReqMem,ReqNodes,Reservation,Submit,Suspended,SystemCPU,TimelimitRaw,UserCPU,NodeList,Partition,AllocTRES,Priority,JobName";
    private static final String REPORTSEFF =
            "AdminComment,AllocCPUS,Elapsed,JobID,JobIDRaw,MaxRSS,NNodes,NTasks,ReqMem,State,Timelimit,TotalCPU";

    /** Synthetic. */
    private static final String CLEAN = """
            JobID|JobName|State|Submit|Start|End|AllocTRES|NodeList|TotalCPU|MaxRSS|NTasks|ExitCode
            7_1|a b|CANCELLED by 5|2026-03-02T08:00:00|2026-03-02T08:01:00|2026-03-02T09:01:00|cpu=8,gres/gpu=2,mem=8G|n1|04:00:00|||0:15
            7_1.0|step|CANCELLED|2026-03-02T08:01:00|2026-03-02T08:01:00|2026-03-02T09:01:00|cpu=8|n1|04:00:00|512M|8|0:15
            8+1|other|COMPLETED|2026-03-02T08:00:00|2026-03-02T08:01:00|2026-03-02T08:02:00|cpu=1|n[1-2]|00:30.500|||0:0
            """;

    @TempDir
    Path directory;

    private final Remarks remarks = new Remarks();

    private List<JobReport> read(Path file, String columns) {
        List<JobReport> reports = new ArrayList<>();
        new Import(List.of(new SlurmFile(
                        file,
                        "c",
                        columns.isEmpty() ? List.of() : List.of(columns.split(",", -1)),
                        ZoneOffset.UTC,
                        remarks)))
                .report(Simulated.SITE.thresholds(), reports::addAll, null);
        reports.forEach(report -> report.setIssuedAt(Instant.EPOCH));
        return reports;
    }

    private List<JobReport> read(String text) throws IOException {
        return read(Files.writeString(directory.resolve("sacct"), text), "");
    }

    private List<JobReport> shared(String name) {
        String reportseff =
                name.contains("energy") ? REPORTSEFF.replace("Timelimit", "TRESUsageOutAve,Timelimit") : REPORTSEFF;
        return read(
                Prerequisites.sharedData("nodes/slurm/" + name),
                name.contains("uio") ? UIO : name.startsWith("reportseff") ? reportseff : "");
    }

    @Test
    void everyRealShapeIsRead() {
        assertThat(Stream.of(Prerequisites.sharedData("nodes/slurm").toFile().list())
                        .filter(name -> !name.endsWith(".tsv")))
                .hasSizeGreaterThan(30)
                .allSatisfy(name -> assertThat(shared(name)).isNotEmpty());
        assertThat(remarks.counts()).doesNotContainKey("damaged records");
    }

    /** The figures of Slurm's own seff, and of the tool whose users reported these jobs. */
    @ParameterizedTest
    @CsvSource({"reportseff-issue-16.txt, 0.9862, 0.2406", "reportseff-issue-58.txt, 0.505, 0.473"})
    void efficienciesNeedNoStartAndEnd(String name, double cpu, double memory) {
        JobReport report = shared(name).get(0);

        assertThat(report.getCpuEfficiency()).isCloseTo(cpu, within(0.0005));
        assertThat(report.getMemoryEfficiency()).isCloseTo(memory, within(0.0005));
        assertThat(report)
                .extracting(
                        JobReport::getStartedAt,
                        JobReport::getEndedAt,
                        JobReport::getWaitSeconds,
                        JobReport::getGpuCount)
                .containsOnlyNulls();
    }

    @Test
    void scontrolGivesEachHostsGpus() {
        assertThat(shared("scontrol-d-multi-node.txt").get(0).getGpus())
                .hasSize(64)
                .last()
                .extracting(GpuUsage::getHost, GpuUsage::getSchedulerId)
                .containsExactly("node1969", 7);
    }

    @Test
    void gpusThatASiteDoesNotTrackAreUnknownAndNotNone() {
        assertThat(shared("restd-25.11-slurmdb-job-gpus-completed.json").get(0))
                .extracting(JobReport::getGpuCount, JobReport::getGpuHours)
                .containsOnlyNulls();
    }

    @Test
    void aJobsFiguresComeFromItsRowAndItsSteps() throws IOException {
        assertThat(read(CLEAN))
                .extracting(
                        JobReport::getJobId,
                        JobReport::getState,
                        JobReport::getExitCode,
                        JobReport::getCpuSeconds,
                        JobReport::getMemoryEfficiency,
                        JobReport::getGpuHours)
                .containsExactly(
                        tuple("7_1", JobState.CANCELLED, 143, 14_400.0, 0.5, 2.0),
                        tuple("8+1", JobState.COMPLETED, 0, 30.5, null, 0.0));
    }

    static Stream<String> variants() {
        return Stream.of(
                CLEAN.replace("|", "^|^"),
                CLEAN.replace("\n", "|\n"),
                CLEAN.replace("|", "\t"),
                CLEAN.replace("|", ";").replace("T0", " 0"),
                CLEAN.replaceAll("([^|\n]*,[^|\n]*)", "\"$1\"").replace("|", ","),
                "\uFEFF$ sacct -P -o JobID,JobName\nMy jobs\n\n" + CLEAN.replace("\n", "\r\n\r\n"),
                CLEAN.replace("COMPLETED", "Completed"),
                CLEAN + CLEAN);
    }

    @ParameterizedTest
    @MethodSource("variants")
    void anyDelimiterAndAFileAsPeopleSaveItGiveTheCleanResult(String variant) throws IOException {
        assertThat(read(variant)).isEqualTo(read(CLEAN));
        assertThat(remarks.counts()).isEmpty();
    }

    @Test
    void aNameMayHoldTheDelimiterOrALineBreak() throws IOException {
        assertThat(read(CLEAN.replace("a b", "a|b").replace("other", "two\nlines")))
                .extracting(JobReport::getJobName)
                .containsExactly("a|b", "two\nlines");
    }

    @Test
    void aDamagedRowIsCountedAndTheOthersAreRead() throws IOException {
        assertThat(read(CLEAN.replace("8+1|", "9|cut|COMP\n8+1|").replace("|04:00:00|||", "|four hours|||")))
                .extracting(JobReport::getJobId)
                .containsExactly("8+1");
        assertThat(remarks.counts()).containsOnly(entry("damaged records", 2L));
    }

    @Test
    void textWithNoHeaderNeedsItsColumnsNamed() {
        assertThatThrownBy(() -> read(CLEAN.substring(CLEAN.indexOf('\n')))).hasMessageContaining("--sacct-columns");
    }
}
