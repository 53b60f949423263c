package org.jobmeter.cli;

import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Output;
import org.jobmeter.node.Program;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.reports.JobList;
import org.jobmeter.reports.Style;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.JobState;
import org.jobmeter.store.JobFilter;
import org.jobmeter.streams.finding.Findings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "jobs",
        description = "Lists jobs, running and finished, the last submitted first.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  jobmeter jobs -u $USER -M --state running",
            "  jobmeter jobs -G --from 7d --sort waste -n 20",
            "  jobmeter jobs --finding gpu_unused,gpu_partly_unused --format csv"
        })
final class JobsCommand extends PartsCommand {
    private static final int TEXT_LIMIT = 100;
    private static final String ANY = "ANY";

    /** The orders. */
    enum Sort {
        TIME,
        WASTE
    }

    /** The columns of bstat. */
    static final class Columns {
        @Option(names = "-C", description = "CPU efficiency.")
        boolean cpu;

        @Option(names = "-M", description = "Memory: now, its peak, its mean, and the request.")
        boolean memory;

        @Option(names = "-G", description = "GPU use, hours and energy.")
        boolean gpu;

        JobList list() {
            return cpu ? JobList.CPU : memory ? JobList.MEMORY : gpu ? JobList.GPU : JobList.GENERAL;
        }
    }

    @Parameters(paramLabel = "JOB", arity = "0..1", description = "Only the runs of this job or array.")
    @Nullable
    String job;

    @CommandLine.ArgGroup
    Columns columns = new Columns();

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            description = "Only this user's.")
    @Nullable
    String user;

    @Option(
            names = {"-P", "--project"},
            paramLabel = "NAME",
            description = "Only this project's or account's.")
    @Nullable
    String project;

    @Option(
            names = {"-q", "--queue"},
            paramLabel = "NAME",
            description = "Only those in this queue or partition.")
    @Nullable
    String queue;

    @Option(
            names = "--state",
            split = ",",
            paramLabel = "STATE",
            description = "Only those in one of these: ${COMPLETION-CANDIDATES}.")
    List<JobState> states = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "Only those not over by then: 2026-03-01, 2026-03-01T08:15 or 7d.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "TIME", description = "Only those that had started by then.")
    @Nullable
    String to;

    @Option(
            names = "--finding",
            split = ",",
            paramLabel = "CODE",
            description = "Only those with one of these findings, or with `any`.")
    List<String> findings = new ArrayList<>();

    @Option(
            names = "--sort",
            paramLabel = "time|waste",
            description = "waste: the most idle GPU-hours first, then idle core-hours.")
    Sort sort = Sort.TIME;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "At most so many. Default: 100 as text, and else all.")
    @Nullable
    Integer limit;

    @Mixin
    ReportOutput output = new ReportOutput();

    @Override
    int run(Parts parts) throws InterruptedException {
        if (limit != null && limit < 1) {
            throw new WrongUsage("--limit must be at least 1");
        }
        Style style = ReportOutput.style(parts.settings(), ReportOutput.STANDARD_OUTPUT);
        JobFilter filter = filter(parts.settings().chosenCluster(), style.zone());
        if (output.format() != Output.Format.TEXT) {
            parts.queries()
                    .jobs(
                            filter,
                            limit,
                            output.format() == Output.Format.JSON,
                            report -> output.print(List.of(report), style, Program.OUT));
            return 0;
        }
        List<JobReport> reports = new ArrayList<>();
        parts.queries().jobs(filter, requireNonNullElse(limit, TEXT_LIMIT), false, reports::add);
        Program.OUT.print(columns.list().text(reports, style.zone()));
        if (limit == null && reports.size() == TEXT_LIMIT) {
            System.err.println("These are the first " + TEXT_LIMIT + ". --limit shows more.");
        }
        return 0;
    }

    private JobFilter filter(@Nullable String cluster, ZoneId zone) {
        List<String> codes =
                findings.stream().map(code -> code.toUpperCase(Locale.ROOT)).toList();
        codes.stream()
                .filter(code -> !code.equals(ANY) && !Findings.codes().contains(code))
                .findFirst()
                .ifPresent(code -> {
                    throw new WrongUsage(
                            code + " is not a finding: use `any`, or one of " + String.join(", ", Findings.codes()));
                });
        return new JobFilter(
                cluster,
                job,
                user,
                project,
                queue,
                states,
                from == null ? null : Times.parse("--from", from, zone),
                to == null ? null : Times.parse("--to", to, zone),
                codes,
                sort == Sort.WASTE);
    }
}
