package org.jobmeter.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Output;
import org.jobmeter.node.Program;
import org.jobmeter.reports.DigestSheet;
import org.jobmeter.reports.Explanation;
import org.jobmeter.reports.Style;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.store.Queries;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Shows one job, running or finished: what it wasted, and what to ask for next time.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  jobmeter report 4711",
            "  jobmeter report 4711 --format html > 4711.html",
            "  jobmeter report '4712[3]' --explain"
        })
final class ReportCommand extends PartsCommand {
    @Parameters(paramLabel = "JOB", description = "A job id as the scheduler prints it, an array's id, or a run id.")
    String job = "";

    @Option(names = "--all", description = "Every run with this id, and of an array, each element's own page.")
    boolean all;

    @Option(names = "--explain", description = "Also how each figure came about. In JSON: every revision.")
    boolean explain;

    @Mixin
    ReportOutput output = new ReportOutput();

    @Override
    int run(Parts parts) throws InterruptedException {
        Output.Format form = output.form();
        Style style = ReportOutput.style(parts.settings(), ReportOutput.STANDARD_OUTPUT);
        Queries queries = parts.queries();
        List<JobReport> runs = queries.runs(parts.settings().chosenCluster(), job, true);
        Map<String, JobReport> latest = new LinkedHashMap<>();
        runs.forEach(run -> latest.put(all ? run.getRunId() : run.getCluster() + "/" + run.getJobId(), run));
        List<JobReport> shown = List.copyOf(latest.values());
        boolean isPage = form == Output.Format.TEXT || form == Output.Format.HTML;
        if (explain) {
            shown.forEach(report -> explain(report, queries.revisions(report.getRunId()), style));
        } else if (isPage && !all && shown.stream().allMatch(run -> job.equals(run.getArrayId()))) {
            shown.stream()
                    .collect(Collectors.groupingBy(JobReport::getCluster, TreeMap::new, Collectors.toList()))
                    .values()
                    .forEach(elements -> output.print(DigestSheet.ofArray(elements, style), style, Program.OUT));
        } else {
            output.print(shown, style, Program.OUT);
        }
        output.finish(Program.OUT);
        if (shown.size() < runs.size()) {
            System.err.println("Earlier runs with this id: " + (runs.size() - shown.size()) + ". --all shows them.");
        }
        return 0;
    }

    private void explain(JobReport report, List<JobReport> revisions, Style style) {
        if (output.isData()) {
            output.print(revisions.subList(0, Math.max(0, revisions.size() - 1)), style, Program.OUT);
        }
        output.print(List.of(report), style, Program.OUT);
        if (output.form() == Output.Format.TEXT) {
            Program.OUT.print(Explanation.of(report, revisions, style.zone()));
        }
    }
}
