package org.jobmeter.cli.service;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jobmeter.bridge.Bridge;
import org.jobmeter.bridge.Commands;
import org.jobmeter.bridge.EventSource;
import org.jobmeter.bridge.local.NoScheduler;
import org.jobmeter.bridge.lsf.Lsf;
import org.jobmeter.bridge.slurm.Slurm;
import org.jobmeter.node.Home;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.reports.mail.Mailer;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.Publisher;
import org.jobmeter.schemas.Topic;
import org.jobmeter.store.Database;
import org.jobmeter.store.Queries;
import org.jobmeter.store.Store;
import org.jobmeter.store.Upkeep;
import org.jobmeter.streams.Accounting;
import org.jobmeter.streams.Pace;
import org.jobmeter.streams.Rules;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts each part of the pipeline as its settings say. The future that each returns completes when it is at work. */
public record Parts(Settings settings, Services services) {
    private static final Logger LOG = LoggerFactory.getLogger(Parts.class);

    /** The schedulers that a bridge can follow. */
    public enum SchedulerName {
        SLURM,
        LSF,
        NONE
    }

    public Site site() {
        return new Site(settings);
    }

    public boolean hasDatabase() {
        return settings.has(Setting.DATABASE_URL) || new HomeDatabase(home()).exists();
    }

    public Home home() {
        return new Home(settings.home());
    }

    /** The site's database if one is set, and else the embedded one. */
    public Database database(boolean serve) throws InterruptedException {
        return settings.has(Setting.DATABASE_URL) ? site().database() : new HomeDatabase(home()).open(services, serve);
    }

    public Database migratedDatabase() throws InterruptedException {
        Database database = database(false);
        database.migrate();
        return database;
    }

    public Queries queries() throws InterruptedException {
        return new Queries(existingDatabase());
    }

    /** The same for a command that creates none. */
    public Database existingDatabase() throws InterruptedException {
        if (!hasDatabase()) {
            throw new Failure("there is no data in " + settings.home()
                    + ": start `jobmeter standalone`, or set database.url to your site's database");
        }
        return database(false);
    }

    /** The site's Kafka if one is set, and else that of the standalone which runs in this home. */
    public Kafka runningKafka() {
        return settings.kafka()
                .or(() -> EmbeddedKafka.clientOf(settings.home().resolve("kafka")))
                .orElseGet(settings::requiredKafka);
    }

    public EventSource eventSource(SchedulerName scheduler) {
        return switch (scheduler) {
            case NONE -> new NoScheduler();
            case LSF ->
                new Lsf(
                        site().lsfSite(),
                        settings.has(Setting.LSF_LOG) ? Path.of(settings.text(Setting.LSF_LOG)) : null,
                        Commands.onPath(Lsf.ENVIRONMENT, settings.duration(Setting.BRIDGE_TIMEOUT)),
                        ZoneId.systemDefault(),
                        Clock.systemUTC());
            case SLURM ->
                new Slurm(
                        settings.name(Setting.CLUSTER),
                        Commands.onPath(Slurm.ENVIRONMENT, settings.duration(Setting.BRIDGE_TIMEOUT)),
                        Clock.systemUTC());
        };
    }

    /** The bridge is there once it has polled. */
    public CompletableFuture<Bridge> bridge(EventSource source, Kafka kafka) {
        home().claim("bridge", services);
        Path checkpoint = home().directory("bridge").resolve(settings.name(Setting.CLUSTER) + ".progress");
        return bridge(source, () -> KafkaPublisher.to(kafka, Topic.JOB_EVENTS), checkpoint);
    }

    public CompletableFuture<Bridge> bridge(
            EventSource source, Supplier<Publisher> connect, @Nullable Path checkpoint) {
        String cluster = settings.name(Setting.CLUSTER);
        Duration interval = settings.duration(Setting.BRIDGE_INTERVAL);
        CompletableFuture<Bridge> polled = new CompletableFuture<>();
        services.start("bridge", () -> {
            try (Publisher publisher = new Outage(LOG, "Kafka is there.").outlast(connect)) {
                Bridge bridge = new Bridge(cluster, source, publisher, Clock.systemUTC(), checkpoint);
                bridge.run(interval, () -> polled.complete(bridge));
            }
        });
        return polled;
    }

    public CompletableFuture<Void> account(Kafka kafka, int partitions, Pace pace) {
        home().claim("account", services);
        Rules rules = site().rules(false);
        Path state = home().directory("account").resolve("state"); // Streams opens its directory to the group.
        String instance = home().lastingName("account");
        CompletableFuture<Void> running = new CompletableFuture<>();
        Outage outage = new Outage(LOG, "Accounting again.");
        services.start(
                "account",
                () -> outage.keepUp(() -> {
                    kafka.prepareTopics(partitions);
                    Accounting.run(kafka, rules, state, instance, pace, () -> {
                        outage.succeeded();
                        running.complete(null);
                    });
                }));
        return running;
    }

    public CompletableFuture<Void> mail(Database database) {
        MailSettings mail = new MailSettings(settings);
        Mailer mailer = new Mailer(database, mail.writer(), mail.server());
        CompletableFuture<Void> ready = new CompletableFuture<>();
        services.start("mail", () -> mailer.run(() -> ready.complete(null)));
        return ready;
    }

    public CompletableFuture<Void> store(Kafka kafka, Database database) {
        Store store = new Store(kafka, database);
        Upkeep upkeep = new Upkeep(kafka, database, settings.duration(Setting.STORE_SAMPLE_RETENTION), site().prices());
        CompletableFuture<Void> ready = new CompletableFuture<>();
        services.start("store", () -> store.run(() -> ready.complete(null)));
        for (Runnable chore : List.<Runnable>of(upkeep::watch, upkeep::tendSamples)) {
            services.start("upkeep", () -> {
                services.await(ready);
                chore.run();
            });
        }
        return ready;
    }
}
