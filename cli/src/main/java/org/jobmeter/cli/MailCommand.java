package org.jobmeter.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jobmeter.cli.service.MailSettings;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Program;
import org.jobmeter.node.ServiceCommand;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.reports.mail.LetterWriter;
import org.jobmeter.store.Outbox;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "mail",
        description = "Mails each job's report to its owner, once mail.server is set.",
        footerHeading = "%nExamples:%n",
        footer = {"  jobmeter mail --dry-run --set mail.policy=findings", "  jobmeter mail --opt-out"})
final class MailCommand extends ServiceCommand {
    /** What a dry run shows where mail has never been on. */
    private static final Duration PREVIEW = Duration.ofDays(1);

    @CommandLine.ArgGroup
    Action action = new Action();

    /** In place of the service. */
    static final class Action {
        @Option(names = "--dry-run", description = "List what would go now, and send and change nothing.")
        boolean dryRun;

        @Option(names = "--opt-out", description = "Stop your own mail.")
        boolean optOut;

        @Option(names = "--opt-in", description = "Take that back.")
        boolean optIn;
    }

    @Override
    protected int run(Settings settings, Services services) throws InterruptedException {
        Parts parts = new Parts(settings, services);
        if (action.optOut || action.optIn) {
            String user = Outbox.choose(parts.existingDatabase(), System.getProperty("user.name"), action.optIn);
            Program.OUT.println(user + (action.optIn ? " gets mail again" : " gets no more mail"));
            return 0;
        }
        if (!action.dryRun) {
            return super.run(settings, services);
        }
        LetterWriter writer = new MailSettings(settings).writer();
        try (Outbox outbox = new Outbox(parts.existingDatabase(), Instant.now().minus(PREVIEW))) {
            writer.write(outbox);
            List<Outbox.Letter> letters = outbox.unsent(true);
            letters.forEach(letter -> Program.OUT.println(letter.recipients() + "  " + letter.subject()));
            System.err.println("Letters that would go: " + letters.size());
        }
        return 0;
    }

    @Override
    protected String start(Settings settings, Services services) throws InterruptedException {
        Parts parts = new Parts(settings, services);
        String server = settings.text(Setting.MAIL_SERVER);
        services.await(parts.mail(parts.site().database()));
        return "mailing through " + server;
    }
}
