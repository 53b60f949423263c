package org.jobmeter.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Habit;
import org.jobmeter.simulator.Host;
import org.jobmeter.simulator.Load;
import org.jobmeter.simulator.Run;
import org.jobmeter.simulator.Span;
import org.jobmeter.store.TestDatabase;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that read, on two simulated days. */
class ReadingIT extends ProgramTestBase {
    private static final String HOSTILE = "=cmd()|<script>alert(1)</script>\nBcc: x@example.org\u001b[2J";
    private static final Span DAYS = Simulated.lastHours(48);

    private static TestDatabase database;
    private static List<JobReport> reports;

    @BeforeAll
    static void simulate() throws Exception {
        Cluster cluster = Habit.cluster("c", DAYS, 3, 1, 2);
        Host host = cluster.host("node9", 4);
        Span hour = new Span(DAYS.fromMs() + 60_000, DAYS.fromMs() + 3_660_000);
        cluster.run("4711", hour)
                .owned("user1", "project2", "finetune")
                .cpu(16, new Load(600_000, 0.3, 0.12, 0.1))
                .memory(9L << 30, 128L << 30)
                .limited(86_400)
                .on(
                        host,
                        Run.Seat.exclusive(0, new Load(300_000, 0, 0.2, 0.35, 0.1)),
                        Run.Seat.exclusive(1, Load.steady(0)));
        cluster.run("4712", hour).owned(HOSTILE, HOSTILE, HOSTILE).on(host, Run.Seat.exclusive(2, Load.steady(1)));
        for (int element = 1; element <= 3; element++) {
            cluster.run("4713_" + element, hour)
                    .inArray("4713", "480" + element)
                    .cpu(1, Load.steady(1))
                    .memory((long) element << 30, 32L << 30)
                    .on(host);
        }
        database = TestDatabase.create();
        reports = Simulated.store(cluster, database.database());
    }

    @BeforeEach
    void useDatabase() {
        jobmeter.with("JOBMETER_DATABASE_URL", database.url()).with("JOBMETER_TIMEZONE", "UTC");
    }

    private String out(String arguments) throws Exception {
        return jobmeter.start(arguments.split(" ", -1)).succeeds().out();
    }

    private void setRates() {
        jobmeter.with("JOBMETER_COST_GPU_HOUR", "H100=2")
                .with("JOBMETER_COST_CURRENCY", "EUR")
                .with("JOBMETER_COST_CARBON", "300");
    }

    private List<NamedCsvRecord> csv(String arguments) throws Exception {
        return CsvReader.builder().ofNamedCsvRecord(out(arguments + " --format csv")).stream()
                .toList();
    }

    @Test
    void theReportHasItsVerdictFirstAndColourOnlyOnATerminal() throws Exception {
        String plain = out("report 4711");
        assertThat(plain)
                .containsSubsequence(
                        "Job 4711 (finetune)",
                        "Unused GPUs, GPUs mostly idle",
                        "Next time:",
                        "#SBATCH --gres=gpu:1",
                        "█",
                        "GPU use",
                        "▃",
                        "GPU-hours")
                .doesNotContain("\u001b", "Cost", "CO2");
        setRates();
        assertThat(out("report 4711")).containsPattern("Cost +4.00 EUR").containsPattern("CO2 +0.0\\d\\d kg");
        assertThat(out("report 4711 --format json")).contains("\"job_id\":\"4711\"", "\"cost\":4.0");

        Prerequisites.require(Prerequisites.isOnPath("script"), "script");
        jobmeter.with("TERM", "xterm")
                .with("NO_COLOR", "")
                .behind("sh", "-c", "script -qec \"$0 $*\" /dev/null </dev/null");
        assertThat(out("report 4711")).contains("\u001b[1;33m  Unused GPUs");
        jobmeter.with("NO_COLOR", "1");
        assertThat(out("report 4711")).contains("Unused GPUs").doesNotContain("\u001b");
    }

    @Test
    void anArrayGetsOneSummaryWithTheMemoryOfItsLargestElement() throws Exception {
        assertThat(out("report 4713"))
                .startsWith("Array 4713 (job): 3 elements")
                .contains("In 3 of 3 runs", "3 COMPLETED", "1.0 GiB to 3.0 GiB", "#SBATCH --mem=3700M");
    }

    @Test
    void jobsHasBstatsColumnsAndItsFilters() throws Exception {
        assertThat(Stream.of(out("jobs -C 4711"), out("jobs -M 4711")).map(text -> text.replaceAll(" +", " ")))
                .containsExactly(
                        "JOBID USER QUEUE JOB_NAME NALLOC ELAPSED EFFIC\n4711 user1 gpu finetune 16 1:00:01 17.33\n",
                        "JOBID USER QUEUE JOB_NAME NALLOC MEM MAX AVG LIM\n4711 user1 gpu finetune 16 - 9.0G 9.0G 128.0G\n");
        Instant noon = Instant.ofEpochMilli(DAYS.fromMs() + DAYS.ms() / 2);
        Map<String, Predicate<JobReport>> filters = Map.of(
                "-u user3 -q gpu",
                job -> job.getUser().equals("user3") && job.getQueue().equals("gpu"),
                "-P project1 --state timeout,failed",
                job -> job.getProject().equals("project1")
                        && Set.of(JobState.TIMEOUT, JobState.FAILED).contains(job.getState()),
                "--finding cpu_serial",
                job -> job.getFindings().stream()
                        .anyMatch(finding -> finding.getCode().equals("CPU_SERIAL")),
                "--from " + noon + " --to " + noon.plusSeconds(1),
                job -> !job.getStartedAt().isAfter(noon) && !job.getEndedAt().isBefore(noon));
        for (Map.Entry<String, Predicate<JobReport>> filter : filters.entrySet()) {
            assertThat(csv("jobs " + filter.getKey()))
                    .isNotEmpty()
                    .extracting(row -> row.getField("run_id"))
                    .containsExactlyInAnyOrderElementsOf(reports.stream()
                            .filter(filter.getValue())
                            .map(JobReport::getRunId)
                            .toList());
        }
        assertThat(csv("jobs --sort waste -n 5"))
                .extracting(row -> Double.valueOf(row.getField("idle_gpu_hours")))
                .isEqualTo(reports.stream()
                        .map(JobReport::getIdleGpuHours)
                        .filter(Objects::nonNull)
                        .sorted(Comparator.reverseOrder())
                        .limit(5)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"user", "model", "host"})
    void periodsThatMeetAtAnyMinuteAddUpToTheReports(String by) throws Exception {
        Instant cut = Instant.ofEpochMilli(DAYS.fromMs() + 37 * 60_000);
        List<NamedCsvRecord> rows = new ArrayList<>(csv("usage --by " + by + " --from 2000-01-01 --to " + cut));
        rows.addAll(csv("usage --by " + by + " --from " + cut));

        assertThat(rows.stream()
                        .mapToDouble(row -> Double.parseDouble(row.getField("gpu_hours")))
                        .sum())
                .isCloseTo(reports.stream().mapToDouble(JobReport::getGpuHours).sum(), within(1e-6));
        assertThat(rows.stream()
                        .mapToDouble(row -> Double.parseDouble(row.getField("energy_joules")))
                        .sum())
                .isCloseTo(
                        reports.stream()
                                .mapToDouble(job -> requireNonNullElse(job.getGpuEnergyJoules(), 0.0))
                                .sum(),
                        within(0.1));
    }

    @Test
    void aHostileNameStaysTextEverywhere() throws Exception {
        assertThat(List.of(
                        out("report 4712"),
                        out("report 4712 --format lsf"),
                        out("jobs 4712"),
                        out("usage --from 3d"),
                        out("report 4712 --format html"),
                        out("jobs --format csv")))
                .allSatisfy(text -> assertThat(text).contains("=cmd()").doesNotContain("\u001b"));
        assertThat(out("report 4712") + out("jobs 4712") + out("report 4712 --format lsf"))
                .doesNotContain("\nBcc");
        assertThat(List.of(
                        csv("report 4712").get(0).getField("job_name"),
                        csv("jobs 4712").get(0).getField("user")))
                .allMatch(cell -> cell.startsWith("'=cmd()") && cell.contains("\nBcc"));
        assertThat(csv("usage --from 3d")).noneMatch(row -> row.getField("name").startsWith("="));
        try (Browser browser = new Browser()) {
            assertThat(browser.show("hostile", out("report 4712 --format html")))
                    .contains("<script>alert(1)</script>");
        }
    }

    @Test
    void thePagesShowInABrowser() throws Exception {
        setRates();
        try (Browser browser = new Browser()) {
            assertThat(browser.show("report", out("report 4711 --format html")))
                    .containsSubsequence("Unused GPUs", "#SBATCH --gres=gpu:1", "4.00 EUR");
            assertThat(browser.drawn("path.main")).isEqualTo(5);
            assertThat(browser.show("array", out("report 4713 --format html"))).contains("3 elements");
            assertThat(browser.show("usage", out("usage --by project --from 3d --format html")))
                    .contains("GPU-hours, of which", "project1", "COST EUR", "Difference\t0.000");
            assertThat(browser.drawn("path.wasted, .bar i + i")).isGreaterThan(4);
        }
    }

    @Test
    void theCompletionIsAScriptThatKnowsTheFlags() throws Exception {
        Files.writeString(directory.resolve("completion"), out("completion"));

        assertThat(
                        Launcher.shell(
                                directory,
                                "bash",
                                "-c",
                                ". ./completion; COMP_WORDS=(jobmeter usage --as); COMP_CWORD=2; COMP_LINE='jobmeter usage --as'; _complete_jobmeter 2>/dev/null; echo $COMPREPLY"))
                .isEqualTo("--as-of\n");
    }
}
