package org.jobmeter.reports.mail;

import jakarta.mail.internet.InternetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jobmeter.reports.DigestSheet;
import org.jobmeter.reports.Page;
import org.jobmeter.reports.ReportSheet;
import org.jobmeter.reports.Sheet;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.store.Outbox;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides who gets a letter about what, and puts the letters in the outbox.
 *
 * @param hourlyCap the most letters that a user gets in an hour; the last of them is a digest of all that is due
 * @param arrayRest how long an array must have had no new report
 */
public record LetterWriter(
        Letters letters,
        Supplier<Addresses> addresses,
        Policy policy,
        int hourlyCap,
        boolean idleWarnings,
        Duration arrayRest) {
    private static final Logger LOG = LoggerFactory.getLogger(LetterWriter.class);

    /** Who gets mail at the end of a job. Those who asked their scheduler for it always do. */
    public enum Policy {
        ASKED,
        FINDINGS,
        ALL
    }

    private record Matter(Outbox.Due due, List<JobReport> runs, List<InternetAddress> to) {}

    /** It does not commit. */
    public void write(Outbox outbox) {
        Map<String, List<Outbox.Due>> byUser = outbox.due(idleWarnings, hourlyCap, arrayRest).stream()
                .collect(Collectors.groupingBy(Outbox.Due::user));
        if (!byUser.isEmpty()) {
            Addresses known = addresses.get();
            byUser.values().forEach(dues -> write(outbox, dues, known));
        }
    }

    private void write(Outbox outbox, List<Outbox.Due> dues, Addresses known) {
        List<Matter> matters = new ArrayList<>();
        for (Outbox.Due due : dues) {
            List<JobReport> runs = due.optedOut() ? List.of() : outbox.reports(due);
            if (isWanted(due, runs)) {
                List<InternetAddress> to =
                        known.of(due.user(), runs.get(0).getRequest().getMailTo());
                if (!to.isEmpty()) {
                    matters.add(new Matter(due, runs, to));
                } else if (!known.listed().containsKey(due.user())) {
                    LOG.warn(
                            "No address for {}: set mail.domain, or list the user in mail.addresses.",
                            Page.visible(due.user()));
                }
            }
            outbox.markDone(due);
        }
        int room = hourlyCap - dues.get(0).recentLetters();
        int single = matters.size() <= room ? matters.size() : room - 1;
        matters.subList(0, single).forEach(matter -> post(outbox, "", matter, sheet(matter)));
        if (single < matters.size()) {
            List<JobReport> rest = matters.subList(single, matters.size()).stream()
                    .flatMap(matter -> matter.runs().stream())
                    .toList();
            // It goes to the owner, since each job may name other recipients.
            Matter first = matters.get(single);
            List<InternetAddress> owner = known.of(first.due().user(), null);
            post(
                    outbox,
                    "DIGEST ",
                    owner.isEmpty() ? first : new Matter(first.due(), rest, owner),
                    DigestSheet.ofJobs(rest, letters.style()));
        }
    }

    private boolean isWanted(Outbox.Due due, List<JobReport> runs) {
        if (due.kind() == Outbox.Kind.IDLE) {
            return runs.stream().anyMatch(run -> run.getRevision() == 0);
        }
        return runs.stream()
                .anyMatch(run -> Objects.equals(run.getRequest().getMailWanted(), true)
                        || (policy == Policy.ALL && run.getStartedAt() != null)
                        || (policy == Policy.FINDINGS && !run.getFindings().isEmpty()));
    }

    private Sheet sheet(Matter matter) {
        return matter.due().kind() == Outbox.Kind.ARRAY
                ? DigestSheet.ofArray(matter.runs(), letters.style())
                : ReportSheet.of(matter.runs().get(0), letters.style());
    }

    private void post(Outbox outbox, String prefix, Matter matter, Sheet sheet) {
        Outbox.Due due = matter.due();
        outbox.post(letters.write(
                prefix + due.kind() + " " + due.key() + " " + due.submittedAt(), due.user(), matter.to(), sheet));
    }
}
