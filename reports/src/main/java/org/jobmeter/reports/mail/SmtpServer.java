package org.jobmeter.reports.mail;

import static java.util.Objects.requireNonNullElse;

import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jobmeter.schemas.Count;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Unavailable;
import org.jobmeter.store.Outbox;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A site's mail server. With TLS, its certificate must be one that Java trusts, and be for its name. */
public final class SmtpServer {
    private static final Logger LOG = LoggerFactory.getLogger(SmtpServer.class);
    private static final String TIMEOUT_MS = "30000";
    private static final int FIRST_LASTING_CODE = 550;

    /** How the connection is protected. STARTTLS is required, and not only tried. */
    public enum Security {
        STARTTLS(587),
        TLS(465),
        NONE(25);

        private final int port;

        Security(int port) {
            this.port = port;
        }
    }

    private final String address;
    private final Session session;
    private final @Nullable String user;
    private final @Nullable String password;

    /** The address is a host, with or without a port. */
    public SmtpServer(String address, Security security, @Nullable String user, @Nullable String password) {
        Matcher parts = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+])(?::(\\d{1,5}))?")
                .matcher(address);
        if (!parts.matches()) {
            throw new Failure(
                    "the mail server, '" + address + "', is not like smtp.example.org or smtp.example.org:587");
        }
        this.address = address;
        this.user = user;
        this.password = password;
        Properties properties = new Properties();
        Map.of(
                        "host",
                        parts.group(1),
                        "port",
                        requireNonNullElse(parts.group(2), Integer.toString(security.port)),
                        "starttls.enable",
                        Boolean.toString(security == Security.STARTTLS),
                        "starttls.required",
                        Boolean.toString(security == Security.STARTTLS),
                        "ssl.enable",
                        Boolean.toString(security == Security.TLS),
                        "ssl.checkserveridentity",
                        "true",
                        "sendpartial",
                        "true",
                        "connectiontimeout",
                        TIMEOUT_MS,
                        "timeout",
                        TIMEOUT_MS,
                        "writetimeout",
                        TIMEOUT_MS)
                .forEach((key, value) -> properties.setProperty("mail.smtp." + key, value));
        session = Session.getInstance(properties);
    }

    /** Sends those of the outbox's letters whose turn it is. Throws {@link Unavailable} if the server cannot be used. */
    void send(Outbox outbox) {
        List<Outbox.Letter> letters = outbox.unsent(false);
        if (letters.isEmpty()) {
            return;
        }
        try (Transport transport = session.getTransport("smtp")) {
            transport.connect(user, password);
            for (; !letters.isEmpty() && !Thread.currentThread().isInterrupted(); letters = outbox.unsent(false)) {
                for (Outbox.Letter letter : letters) {
                    send(transport, letter, outbox);
                }
            }
        } catch (MessagingException e) {
            throw new Unavailable("cannot send mail through " + address + ": "
                    + String.valueOf(e.getMessage()).strip()
                    + (e.getCause() == null ? "" : " (" + Failure.describe(e) + ")"));
        }
    }

    private void send(Transport transport, Outbox.Letter letter, Outbox outbox) throws MessagingException {
        MimeMessage message = new MimeMessage(
                session, new ByteArrayInputStream(letter.content().array()));
        try {
            transport.sendMessage(message, message.getAllRecipients());
            outbox.noteTry(letter, null, false);
            Count.LETTERS_SENT.add(1);
        } catch (SendFailedException refused) {
            // Those who did get it must not get it again.
            boolean partly = refused.getValidSentAddresses() != null && refused.getValidSentAddresses().length > 0;
            String reason = Failure.describe(refused).strip();
            boolean again = !partly && !isLasting(refused);
            LOG.warn(
                    "The mail to {} was refused{}: {}",
                    letter.recipients(),
                    again ? ", and will be tried again" : "",
                    reason);
            outbox.noteTry(letter, reason, again);
            Count.LETTERS_REFUSED.add(1);
        }
    }

    /** A code below these asks for another try, or for a login that the site can mend. */
    private static boolean isLasting(MessagingException refused) {
        if (refused.getNextException() instanceof SMTPAddressFailedException address) {
            return address.getReturnCode() >= FIRST_LASTING_CODE;
        }
        return refused instanceof SMTPSendFailedException data
                && !data.getCommand().startsWith("MAIL")
                && data.getReturnCode() >= FIRST_LASTING_CODE;
    }

    @Override
    public String toString() {
        return address;
    }
}
