package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.mail.MessagingException;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jobmeter.schemas.FreePort;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;
import org.subethamail.smtp.server.SMTPServer;

/** A real SMTP server on the loopback address, which wants STARTTLS and a login, and what it has been sent. */
final class Inbox implements AutoCloseable {
    static final String PASSWORD = "mail-secret";

    final List<MimeMessage> messages = new CopyOnWriteArrayList<>();

    /** The code with which the next letter to an address is refused. */
    final Map<String, Integer> refusals = new ConcurrentHashMap<>();

    final int port = FreePort.find();
    private final Keys keys;
    private SMTPServer server;

    Inbox(Keys keys) throws IOException {
        this.keys = keys;
    }

    void start() throws GeneralSecurityException, IOException {
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(
                KeyStore.getInstance(keys.store().toFile(), Keys.PASSWORD.toCharArray()), Keys.PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        server = SMTPServer.port(port)
                .bindAddress(InetAddress.getLoopbackAddress())
                .hostName("localhost")
                .enableTLS()
                .requireTLS()
                .startTlsSocketFactory(context)
                .requireAuth()
                .authenticationHandlerFactory(new EasyAuthenticationHandlerFactory((user, password, unused) -> {
                    if (!password.equals(PASSWORD)) {
                        throw new LoginFailedException();
                    }
                }))
                .messageHandler((unused, from, to, data) -> take(to, data))
                .build();
        server.start();
    }

    private void take(String to, byte[] data) throws RejectException {
        Integer code = refusals.remove(to);
        if (code != null) {
            throw new RejectException(code, "not now");
        }
        try {
            messages.add(new MimeMessage(Session.getInstance(new Properties()), new ByteArrayInputStream(data)));
        } catch (MessagingException e) {
            throw new IllegalStateException(e);
        }
    }

    /** For each message, its recipient and subject. */
    List<String> summary() throws MessagingException {
        List<String> lines = new ArrayList<>();
        for (MimeMessage message : messages) {
            lines.add(message.getHeader("To", ",") + " " + message.getSubject());
        }
        return lines;
    }

    MimeMessage about(String subject) throws MessagingException {
        List<String> subjects = summary();
        return messages.get(IntStream.range(0, subjects.size())
                .filter(i -> subjects.get(i).contains(subject))
                .findFirst()
                .orElseThrow());
    }

    static String text(MimeMessage message) throws MessagingException, IOException {
        return (String) ((Multipart) message.getContent()).getBodyPart(0).getContent();
    }

    /** The HTML as a mail program shows it, with the attached images in their places. */
    static String html(MimeMessage message) throws MessagingException, IOException {
        Multipart related =
                (Multipart) ((Multipart) message.getContent()).getBodyPart(1).getContent();
        String html = (String) related.getBodyPart(0).getContent();
        for (int part = 1; part < related.getCount(); part++) {
            MimeBodyPart image = (MimeBodyPart) related.getBodyPart(part);
            assertThat(image.getDisposition()).isEqualTo(Part.INLINE);
            html = html.replace(
                    "cid:" + image.getContentID().replaceAll("[<>]", ""),
                    "data:image/png;base64,"
                            + Base64.getEncoder()
                                    .encodeToString(image.getInputStream().readAllBytes()));
        }
        return html;
    }

    @Override
    public void close() {
        if (server != null) {
            server.stop();
        }
    }
}
