package org.jobmeter.bridge.lsf;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jobmeter.bridge.Remarks;
import org.jobmeter.bridge.SavedFile;
import org.jobmeter.bridge.Sections;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;

/** A file of LSF's, of whichever kind its content shows. */
public final class LsfFile implements SavedFile {
    private static final Pattern JOB = Pattern.compile(LongListing.START + "|" + MailReport.START);

    private final Path path;
    private final LsfSite site;
    private final LsfTimes times;
    private final Kind kind;

    public LsfFile(Path path, LsfSite site, LsfTimes times) {
        this.path = path;
        this.site = site;
        this.times = times;
        List<String> records =
                SavedFile.head(path).lines().filter(Tokens::startsRecord).toList();
        boolean history =
                records.stream().anyMatch(record -> record.matches("(?s)\"JOB_(NEW|START|STATUS|FINISH2)\".*"));
        kind = records.isEmpty() ? Kind.LISTING : history ? Kind.LOG : Kind.ACCOUNTING;
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public Remarks remarks() {
        return times.remarks();
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public void read(BufferedReader text, Consumer<JobEvent> events) throws IOException {
        if (kind == Kind.LISTING) {
            readListing(text, events);
            return;
        }
        JobBook book = new JobBook(site, event -> {
            event.setImported(true);
            events.accept(event);
        });
        new LogRecords(book, times.remarks()).read(path.toString(), 0, text);
        book.flush(Instant.MAX);
    }

    private void readListing(BufferedReader text, Consumer<JobEvent> events) throws IOException {
        String head = SavedFile.head(path);
        if (head.contains("\"RECORDS\"") && !JOB.matcher(head).find()) {
            Bjobs.read(path.toString(), text.lines().collect(Collectors.joining("\n")), times)
                    .forEach(row -> events.accept(row.job().imported(site, null)));
        } else if (!new Sections(path, JOB, times.remarks()).read(text, this::readJob, events)) {
            throw new Failure(
                    path + " has no LSF jobs in it. It must be lsb.acct, lsb.events, lsb.stream, a job report, or the"
                            + " output of bjobs -l, bhist -l, bacct -l or bjobs -o ... -json");
        }
    }

    private List<JobEvent> readJob(String text) {
        MatchResult start = JOB.matcher(text).results().findFirst().orElseThrow();
        if (start.group(1) == null) {
            return List.of(MailReport.read(start.group(2), text, site, times));
        }
        List<JobEvent> events = new ArrayList<>();
        LongListing.read(start.group(1), text, site, times, events::add);
        return events;
    }
}
