package org.jobmeter.schemas;

import java.util.concurrent.atomic.AtomicLong;

/** What a process counts of its own work, for its metrics page. */
public enum Count {
    SAMPLES_TAKEN("Samples that the collector has put in its spool"),
    SAMPLES_SENT("Samples that Kafka has taken from the collector"),
    SAMPLES_DROPPED("Samples dropped from a full spool"),
    EVENTS_SENT("Job events and progress that Kafka has taken"),
    REPORTS_ISSUED("Revisions of reports made, some perhaps in transactions that were then repeated"),
    DEAD_LETTERS("Records that could not be used"),
    RECORDS_STORED("Records written to the database"),
    LETTERS_SENT("Letters that the mail server has taken"),
    LETTERS_REFUSED("Tries at a letter that the mail server has refused");

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // One for the whole process is what is wanted.
    private final AtomicLong value = new AtomicLong();

    Count(String description) {
        this.description = description;
    }

    public void add(long more) {
        value.addAndGet(more);
    }

    public long value() {
        return value.get();
    }

    public String description() {
        return description;
    }
}
