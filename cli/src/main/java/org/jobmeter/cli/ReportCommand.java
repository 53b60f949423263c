package org.jobmeter.cli;

import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Program;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.reports.Explanation;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.store.Queries;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Shows one job, running or finished.")
final class ReportCommand extends PartsCommand {
    @Parameters(paramLabel = "JOB", description = "A job id as the scheduler prints it, or a run id.")
    String job = "";

    @Option(names = "--all", description = "Every run with this id, not only the latest.")
    boolean all;

    @Option(names = "--explain", description = "Also how each figure came about. In JSON: every revision.")
    boolean explain;

    @Mixin
    ReportOutput output = new ReportOutput();

    @Override
    int run(Parts parts) throws InterruptedException {
        Settings settings = parts.settings();
        ZoneId zone = settings.zone();
        String cluster = settings.chosenCluster();
        Queries queries = parts.queries();
        List<JobReport> runs = queries.runs(cluster, job, output.isData());
        Map<String, JobReport> latest = new LinkedHashMap<>();
        runs.forEach(run -> latest.put(all ? run.getRunId() : run.getCluster() + "/" + run.getJobId(), run));
        List<JobReport> shown = List.copyOf(latest.values());
        if (explain) {
            shown.forEach(report -> explain(report, queries.revisions(report.getRunId()), zone));
        } else {
            output.print(shown, zone, Program.OUT);
        }
        if (shown.size() < runs.size()) {
            System.err.println("Earlier runs with this id: " + (runs.size() - shown.size()) + ". --all shows them.");
        }
        return 0;
    }

    private void explain(JobReport report, List<JobReport> revisions, ZoneId zone) {
        if (output.isData()) {
            output.print(revisions.subList(0, Math.max(0, revisions.size() - 1)), zone, Program.OUT);
        }
        output.print(List.of(report), zone, Program.OUT);
        if (!output.isData()) {
            Program.OUT.print(Explanation.of(report, revisions, zone));
        }
    }
}
