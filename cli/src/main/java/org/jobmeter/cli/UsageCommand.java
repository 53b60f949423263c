package org.jobmeter.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Output;
import org.jobmeter.node.Program;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.reports.Html;
import org.jobmeter.reports.Style;
import org.jobmeter.reports.Terminal;
import org.jobmeter.reports.UsageSheet;
import org.jobmeter.store.Usage;
import org.jobmeter.store.UsageQuery;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "usage",
        description = "GPU-hours, idle GPU-hours, energy, cost and CO2 for a period, with the ledger's reconciliation.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  jobmeter usage --by project --from 2026-03-01 --to 2026-04-01 --format csv",
            "  jobmeter usage --from 2026-03-01 --to 2026-04-01 --as-of 2026-04-02T09:00",
            "  jobmeter usage --by model --from 90d --format html > usage.html"
        })
final class UsageCommand extends PartsCommand {
    @Option(
            names = "--by",
            paramLabel = "WHAT",
            description = "user (the default), group, project, queue, model, host or cluster.")
    Usage.By by = Usage.By.USER;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "2026-03-01, 2026-03-01T08:15 or 7d. Default: the start of this month.")
    @Nullable
    String from;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            description = "The end, which is not included. Default: the coming midnight.")
    @Nullable
    String to;

    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            description = "Count only what had been stored by then, as an invoice made then did.")
    @Nullable
    String asOf;

    @Mixin
    Output output = new Output();

    /** A row of the CSV. */
    private record Row(
            Usage.By by,
            Instant from,
            Instant to,
            @JsonUnwrapped Usage.Group group,
            String currency) {}

    @Override
    int run(Parts parts) throws InterruptedException {
        Output.Format format = output.format(Output.Format.HTML);
        Style style = ReportOutput.style(parts.settings(), ReportOutput.STANDARD_OUTPUT);
        ZoneId zone = style.zone();
        LocalDate today = LocalDate.now(zone);
        Instant start = Times.parse(
                "--from", requireNonNullElse(from, today.withDayOfMonth(1).toString()), zone);
        Instant end =
                Times.parse("--to", requireNonNullElse(to, today.plusDays(1).toString()), zone);
        if (!end.isAfter(start)) {
            throw new WrongUsage("--to must be after --from, which is the start of this month unless it is given");
        }
        UsageQuery query = parts.queries()
                .usage(new Usage.Question(
                        by,
                        start,
                        end,
                        asOf == null ? null : Times.parse("--as-of", asOf, zone),
                        parts.settings().chosenCluster()));
        Usage usage = query.read(style.prices());
        List<?> objects = format == Output.Format.CSV
                ? usage.groups().stream()
                        .map(group -> new Row(by, start, end, group, usage.currency()))
                        .toList()
                : List.of(usage);
        Program.OUT.print(
                format == Output.Format.HTML
                        ? Html.page(List.of(UsageSheet.of(usage, query.days(zone), style)))
                        : output.show(objects, () -> Terminal.of(UsageSheet.of(usage, List.of(), style), style)));
        return 0;
    }
}
