package org.jobmeter.reports.mail;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.Unavailable;
import org.jobmeter.store.Database;
import org.jobmeter.store.Outbox;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service: it writes the letters that are due, and sends them. Either server may be away for days. */
public record Mailer(Database database, LetterWriter writer, SmtpServer server) {
    private static final Logger LOG = LoggerFactory.getLogger(Mailer.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(3);

    /** A mail server may shut out a client that keeps failing to log in. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

    /** Until the thread is interrupted. */
    public void run(Runnable onReady) {
        Outage store = new Outage(LOG, "The database is there again.");
        Outage smtp = new Outage(LOG, "Mail goes out again.");
        store.keepUp(() -> {
            database.migrate();
            try (Outbox outbox = new Outbox(database, Instant.now())) {
                outbox.claim();
                outbox.commit();
                store.succeeded();
                onReady.run();
                work(outbox, smtp);
            }
        });
    }

    private void work(Outbox outbox, Outage smtp) throws InterruptedException {
        Duration pause = Duration.ZERO;
        Instant nextTry = Instant.now();
        while (true) {
            writer.write(outbox);
            outbox.commit();
            try {
                if (!Instant.now().isBefore(nextTry)) {
                    server.send(outbox);
                    smtp.succeeded();
                    pause = Duration.ZERO;
                }
            } catch (Unavailable away) {
                smtp.failed(away);
                pause = Collections.min(List.of(LONGEST_PAUSE, pause.plus(LOOK_EVERY)));
                nextTry = Instant.now().plus(pause);
            }
            outbox.commit();
            Thread.sleep(LOOK_EVERY.toMillis());
        }
    }
}
