package org.jobmeter.cli.service;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.reports.mail.Addresses;
import org.jobmeter.reports.mail.LetterWriter;
import org.jobmeter.reports.mail.Letters;
import org.jobmeter.reports.mail.SmtpServer;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Unavailable;

/** The parts of the mail service, as its settings say. */
public record MailSettings(Settings settings) {
    /** The reports of an array's last elements may be on their way. */
    private static final Duration ARRAY_REST = Duration.ofSeconds(15);

    private enum Switch {
        ON,
        OFF
    }

    public LetterWriter writer() {
        String domain = settings.optional(Setting.MAIL_DOMAIN);
        Path file = settings.has(Setting.MAIL_ADDRESSES) ? Path.of(settings.text(Setting.MAIL_ADDRESSES)) : null;
        String from = settings.has(Setting.MAIL_FROM)
                ? settings.text(Setting.MAIL_FROM)
                : "jobmeter@" + requireNonNullElse(domain, settings.host());
        Addresses.read(file, domain); // So that a wrong file is refused at the start.
        return new LetterWriter(
                new Letters(from, new Site(settings).style(false)),
                () -> {
                    try {
                        return Addresses.read(file, domain);
                    } catch (Failure beingEdited) {
                        throw new Unavailable(Failure.describe(beingEdited));
                    }
                },
                settings.choice(Setting.MAIL_POLICY, LetterWriter.Policy.class),
                settings.count(Setting.MAIL_HOURLY_CAP),
                settings.choice(Setting.MAIL_IDLE_WARNING, Switch.class) == Switch.ON,
                ARRAY_REST);
    }

    SmtpServer server() {
        SmtpServer.Security security = settings.choice(Setting.MAIL_SECURITY, SmtpServer.Security.class);
        if (security == SmtpServer.Security.NONE && settings.has(Setting.MAIL_PASSWORD)) {
            throw new WrongUsage(
                    "mail.password would cross the network in the clear: set mail.security to starttls or tls");
        }
        return new SmtpServer(
                settings.text(Setting.MAIL_SERVER),
                security,
                settings.optional(Setting.MAIL_USER),
                settings.has(Setting.MAIL_USER) ? settings.text(Setting.MAIL_PASSWORD) : null);
    }
}
