package org.jobmeter.cli;

import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Program;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.reports.JobList;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.store.Queries;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "jobs", description = "Lists jobs, the last submitted first.")
final class JobsCommand extends PartsCommand {
    private static final int TEXT_LIMIT = 100;

    @Parameters(paramLabel = "JOB", arity = "0..1", description = "Only the runs of this job or array.")
    @Nullable
    String job;

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            description = "Only this user's.")
    @Nullable
    String user;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "At most so many. Default: 100 as text, all as JSON.")
    @Nullable
    Integer limit;

    @Mixin
    ReportOutput output = new ReportOutput();

    @Override
    int run(Parts parts) throws InterruptedException {
        if (limit != null && limit < 1) {
            throw new WrongUsage("--limit must be at least 1");
        }
        Settings settings = parts.settings();
        ZoneId zone = settings.zone();
        Queries.Filter filter = new Queries.Filter(settings.chosenCluster(), user, job);
        if (output.isData()) {
            parts.queries().jobs(filter, limit, true, report -> output.print(List.of(report), zone, Program.OUT));
            return 0;
        }
        List<JobReport> reports = new ArrayList<>();
        parts.queries().jobs(filter, requireNonNullElse(limit, TEXT_LIMIT), false, reports::add);
        Program.OUT.print(JobList.of(reports, zone));
        if (limit == null && reports.size() == TEXT_LIMIT) {
            System.err.println("These are the latest " + TEXT_LIMIT + ". --limit shows more.");
        }
        return 0;
    }
}
