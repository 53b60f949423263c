package org.jobmeter.bridge.lsf;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jobmeter.bridge.SavedFile;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobEvent;

/** A file of LSF's, of whichever kind its content shows. */
public final class LsfFile implements SavedFile {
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
    public Kind kind() {
        return kind;
    }

    @Override
    public void read(BufferedReader text, Consumer<JobEvent> events) throws IOException {
        if (kind == Kind.LISTING) {
            readListing(text.lines().collect(Collectors.joining("\n")), events);
            return;
        }
        JobBook book = new JobBook(site, event -> {
            event.setImported(true);
            events.accept(event);
        });
        new LogRecords(book, times.remarks()).read(path.toString(), 0, text);
        book.flush(Instant.MAX);
    }

    private void readListing(String text, Consumer<JobEvent> events) {
        if (LongListing.START.matcher(text).find()) {
            eachPart(text, LongListing.START, (id, part) -> LongListing.read(id, part, site, times, events));
        } else if (MailReport.START.matcher(text).find()) {
            eachPart(text, MailReport.START, (id, part) -> events.accept(MailReport.read(id, part, site, times)));
        } else if (text.contains("\"RECORDS\"")) {
            Bjobs.read(path.toString(), text, times)
                    .forEach(row -> events.accept(row.job().imported(site, null)));
        } else {
            throw new Failure(
                    path + " has no LSF jobs in it. It must be lsb.acct, lsb.events, lsb.stream, a job report, or the"
                            + " output of bjobs -l, bhist -l, bacct -l or bjobs -o ... -json");
        }
    }

    private void eachPart(String text, Pattern start, BiConsumer<String, String> reader) {
        List<MatchResult> starts = start.matcher(text).results().toList();
        for (int i = 0; i < starts.size(); i++) {
            int from = starts.get(i).start();
            try {
                reader.accept(
                        starts.get(i).group(1),
                        text.substring(
                                from, i + 1 < starts.size() ? starts.get(i + 1).start() : text.length()));
            } catch (Failure e) {
                times.remarks()
                        .damaged(
                                path + ", line "
                                        + (text.substring(0, from).lines().count() + 1),
                                Failure.describe(e));
            }
        }
    }
}
