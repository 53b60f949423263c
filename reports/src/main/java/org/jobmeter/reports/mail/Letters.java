package org.jobmeter.reports.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.activation.DataHandler;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.util.ByteArrayDataSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jobmeter.reports.Html;
import org.jobmeter.reports.Page;
import org.jobmeter.reports.Sheet;
import org.jobmeter.reports.Style;
import org.jobmeter.reports.Terminal;
import org.jobmeter.schemas.Failure;
import org.jobmeter.store.Outbox;

/** Writes a sheet as a message: as text, and as HTML with its charts attached inline. */
public final class Letters {
    private static final int MOST_CHARTS = 3;
    private static final int MOST_ROWS = 32;
    private static final int LONGEST_SUBJECT = 150;
    private static final String FOOTER =
            "`jobmeter report JOB` shows more, and `jobmeter mail --opt-out` stops these mails.";

    private final Session session = Session.getInstance(new Properties());
    private final InternetAddress from;
    private final Style style;

    public Letters(String from, Style style) {
        List<InternetAddress> parsed = Addresses.parse(from);
        if (parsed.size() != 1) {
            throw new Failure("the sender, '" + from + "', is not one address like jobmeter@example.org");
        }
        this.from = parsed.get(0);
        this.style = style;
    }

    Style style() {
        return style;
    }

    /** The same key gives the same Message-ID, by which a mail program knows a repeat. */
    Outbox.Letter write(String key, String user, List<InternetAddress> to, Sheet whole) {
        Sheet sheet = shortened(whole);
        String id = "<" + UUID.nameUUIDFromBytes(key.getBytes(UTF_8))
                + from.getAddress().substring(from.getAddress().indexOf('@')) + ">";
        String subject = subject(sheet);
        try {
            MimeMessage message = new MimeMessage(session) {
                @Override
                protected void updateMessageID() throws MessagingException {
                    setHeader("Message-ID", id);
                }
            };
            message.setFrom(from);
            message.setRecipients(Message.RecipientType.TO, to.toArray(InternetAddress[]::new));
            message.setSubject(subject, "UTF-8");
            message.setHeader("Auto-Submitted", "auto-generated");
            MimeBodyPart text = new MimeBodyPart();
            text.setText(Terminal.of(sheet, style) + "\n" + FOOTER + "\n", "UTF-8");
            MimeBodyPart rich = new MimeBodyPart();
            rich.setContent(rich(sheet));
            message.setContent(new MimeMultipart("alternative", text, rich));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            message.writeTo(bytes);
            return new Outbox.Letter(
                    id,
                    user,
                    to.stream().map(InternetAddress::getAddress).collect(Collectors.joining(", ")),
                    subject,
                    ByteBuffer.wrap(bytes.toByteArray()));
        } catch (MessagingException | IOException e) {
            throw Failure.of("cannot write a letter", e);
        }
    }

    /** A job's name could hold a line break, or pose as an encoded word that a mail program would decode. */
    private static String subject(Sheet sheet) {
        String subject = Page.visible(sheet.title()
                        + (sheet.advice().isEmpty()
                                ? ""
                                : " - " + sheet.verdict().text()))
                .replace("=?", "= ?");
        return Page.shortened(subject, LONGEST_SUBJECT);
    }

    private static Sheet shortened(Sheet sheet) {
        List<String> notes = new ArrayList<>(sheet.notes());
        if (sheet.tables().stream().anyMatch(table -> table.rows().size() > MOST_ROWS)) {
            notes.add("The tables are cut after " + MOST_ROWS + " rows.");
        }
        return new Sheet(
                sheet.title(),
                sheet.subtitle(),
                sheet.verdict(),
                sheet.advice(),
                sheet.script(),
                sheet.meters(),
                sheet.facts(),
                sheet.charts().stream().limit(MOST_CHARTS).toList(),
                sheet.tables().stream()
                        .map(table -> new Sheet.Table(
                                table.headings(),
                                table.rows().stream().limit(MOST_ROWS).toList()))
                        .toList(),
                notes);
    }

    private static MimeMultipart rich(Sheet sheet) throws MessagingException {
        MimeBodyPart html = new MimeBodyPart();
        html.setText(Html.mail(sheet, FOOTER), "UTF-8", "html");
        MimeMultipart related = new MimeMultipart("related; type=\"text/html\"", html);
        for (int number = 0; number < sheet.charts().size(); number++) {
            MimeBodyPart image = new MimeBodyPart();
            image.setDataHandler(new DataHandler(
                    new ByteArrayDataSource(ChartImage.of(sheet.charts().get(number)), "image/png")));
            image.setContentID("<chart" + number + "@jobmeter>");
            image.setDisposition(MimeBodyPart.INLINE);
            image.setFileName("chart" + number + ".png");
            related.addBodyPart(image);
        }
        return related;
    }
}
