package org.jobmeter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.jobmeter.schemas.PrivateFiles;

/** What a cluster can do to the pipeline. Each lasts some seconds, and leaves the pipeline to recover by itself. */
enum Mishap {
    KILL_COLLECTOR,
    KILL_BRIDGE,
    KILL_ACCOUNT,
    KILL_STORE,
    KILL_MAIL,
    WIPE_STATE,
    ADD_OR_REMOVE_ACCOUNT,
    FREEZE_ACCOUNT,
    LOSE_A_BROKER,
    KILL_ALL_BROKERS,
    KILL_DATABASE,
    CUT_KAFKA,
    STALL_KAFKA,
    CUT_DATABASE,
    STALL_DATABASE,
    CUT_MAIL,
    STALL_MAIL,
    FILL_SPOOL_DISK;

    /** Time in which the simulated cluster goes on. */
    interface Meanwhile {
        void passes(int leastSeconds, int mostSeconds) throws InterruptedException;
    }

    /** Whether it can come between the mail server's acceptance of a letter and our record of that. */
    boolean mayRepeatALetter() {
        return name().endsWith("_MAIL") || name().endsWith("_DATABASE");
    }

    void strike(Installation site, Random random, Meanwhile time) throws Exception {
        switch (this) {
            case KILL_COLLECTOR, KILL_BRIDGE, KILL_ACCOUNT, KILL_STORE, KILL_MAIL -> {
                String part = name().substring("KILL_".length()).toLowerCase(Locale.ROOT);
                site.end(part, "KILL");
                time.passes(0, 1);
                site.start(part);
            }
            case WIPE_STATE -> {
                site.end("account", random.nextBoolean() ? "KILL" : "TERM");
                PrivateFiles.deleteTree(site.home("account").resolve("account/state"));
                site.start("account");
            }
            case ADD_OR_REMOVE_ACCOUNT -> {
                if (site.has("account2")) {
                    site.end("account2", random.nextBoolean() ? "KILL" : "TERM");
                } else {
                    site.start("account2");
                }
            }
            case FREEZE_ACCOUNT -> {
                site.process("account").signal("STOP");
                time.passes(2, 14);
                site.process("account").signal("CONT");
            }
            case LOSE_A_BROKER -> {
                site.brokers.kill(random.nextInt(3));
                time.passes(2, 12);
                site.brokers.start();
            }
            case KILL_ALL_BROKERS -> {
                IntStream.range(0, 3).forEach(site.brokers::kill);
                time.passes(0, 1);
                site.brokers.start();
            }
            case KILL_DATABASE -> {
                site.killDatabase();
                time.passes(0, 2);
                site.startDatabase();
            }
            case CUT_KAFKA, STALL_KAFKA -> disturb(site.brokers.relays, time, this == CUT_KAFKA ? 3 : 18);
            case CUT_DATABASE, STALL_DATABASE -> disturb(List.of(site.toDatabase), time, 4);
            case CUT_MAIL, STALL_MAIL -> disturb(List.of(site.toMail), time, 4);
            case FILL_SPOOL_DISK -> {
                Path filler = site.disk.resolve("filler");
                new ProcessBuilder("sh", "-c", "cat /dev/zero >\"$0\"", filler.toString())
                        .start()
                        .waitFor();
                assertThat(site.disk.toFile().getUsableSpace()).isLessThan(1 << 20);
                disturb(site.brokers.relays, time, 2);
                Files.delete(filler);
            }
        }
    }

    private void disturb(List<Relay> relays, Meanwhile time, int mostSeconds) throws InterruptedException {
        relays.forEach(relay -> relay.set(name().startsWith("STALL") ? Relay.Mode.STALLED : Relay.Mode.CUT));
        time.passes(1, mostSeconds);
        relays.forEach(relay -> relay.set(Relay.Mode.OPEN));
    }
}
