package org.jobmeter.cli;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.List;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Output;
import org.jobmeter.node.Program;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.reports.UsagePage;
import org.jobmeter.store.Usage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "usage", description = "GPU-hours and energy for a period, with the ledger's reconciliation.")
final class UsageCommand extends PartsCommand {
    private static final long LEDGER_PERIOD_SECONDS = 15 * 60;

    @Option(
            names = "--by",
            paramLabel = "WHAT",
            description = "user (the default), group, project, queue, model, host or cluster.")
    Usage.By by = Usage.By.USER;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "2026-03-01 or 2026-03-01T08:15. Default: the start of this month.")
    @Nullable
    String from;

    @Option(
            names = "--to",
            paramLabel = "TIME",
            description = "The end, which is not included. Default: the coming midnight.")
    @Nullable
    String to;

    @Mixin
    Output output = new Output();

    @Override
    int run(Parts parts) throws InterruptedException {
        ZoneId zone = parts.settings().zone();
        LocalDate today = LocalDate.now(zone);
        Instant start =
                time("--from", requireNonNullElse(from, today.withDayOfMonth(1).toString()), zone);
        Instant end = time("--to", requireNonNullElse(to, today.plusDays(1).toString()), zone);
        if (!end.isAfter(start)) {
            throw new WrongUsage("--to must be after --from");
        }
        Usage usage = parts.queries().usage(by, start, end, parts.settings().chosenCluster());
        Program.OUT.print(output.show(List.of(usage), () -> UsagePage.of(usage, zone)));
        return 0;
    }

    private static Instant time(String flag, String text, ZoneId zone) {
        try {
            Instant time = text.length() <= "2026-03-01".length()
                    ? LocalDate.parse(text).atStartOfDay(zone).toInstant()
                    : LocalDateTime.parse(text.replace(' ', 'T')).atZone(zone).toInstant();
            if (time.getEpochSecond() % LEDGER_PERIOD_SECONDS != 0) {
                throw new WrongUsage(flag + " must be on a quarter of an hour, as the ledger's periods are");
            }
            return time;
        } catch (DateTimeParseException e) {
            throw new WrongUsage(flag + " is '" + text + "', but must be like 2026-03-01 or 2026-03-01T08:15");
        }
    }
}
