package org.jobmeter.cli;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Output;
import org.jobmeter.node.Program;
import org.jobmeter.reports.Story;
import org.jobmeter.reports.StoryPage;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.store.Queries;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "What a job asked for, why it waited, where it went and what happened to it.",
        footerHeading = "%nExample:%n",
        footer = "  jobmeter why 4711")
final class WhyCommand extends PartsCommand {
    @Parameters(paramLabel = "JOB", description = "A job id as the scheduler prints it, or a run id.")
    String job = "";

    @Mixin
    Output output = new Output();

    @Override
    int run(Parts parts) throws InterruptedException {
        ZoneId zone = parts.settings().zone();
        Queries queries = parts.queries();
        String separator = "";
        for (JobReport run : queries.runs(parts.settings().chosenCluster(), job, false)) {
            String before = separator;
            String type = run.getRequest().getGpuType();
            Story story = Story.of(
                    run,
                    queries.events(run),
                    run.getImported() ? requireNonNullElse(run.getSubmittedAt(), Instant.EPOCH) : Instant.now(),
                    (from, to) -> queries.availability(run.getCluster(), type, from, to));
            Program.OUT.print(output.show(List.of(story), () -> before + StoryPage.of(story, zone)));
            separator = "\n";
        }
        return 0;
    }
}
