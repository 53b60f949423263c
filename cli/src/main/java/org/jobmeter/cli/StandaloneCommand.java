package org.jobmeter.cli;

import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jobmeter.bridge.Bridge;
import org.jobmeter.cli.service.EmbeddedKafka;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Collecting;
import org.jobmeter.node.ServiceCommand;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.store.Database;
import org.jobmeter.streams.Pace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "standalone",
        description = {
            "Runs everything in one process, with its data in $JOBMETER_HOME.",
            "Kafka and PostgreSQL are embedded, unless the settings name others."
        },
        footerHeading = "%nExample:%n",
        footer = "  jobmeter standalone --scheduler slurm")
final class StandaloneCommand extends ServiceCommand {
    @Mixin
    SchedulerOption scheduler = new SchedulerOption();

    @Override
    protected String start(Settings settings, Services services) throws InterruptedException {
        Parts parts = new Parts(settings, services);
        Parts.SchedulerName name = scheduler.chosen(settings).orElse(Parts.SchedulerName.NONE);
        parts.home().claim("standalone", services);
        Database database = parts.database(true);
        Kafka kafka = settings.kafka()
                .orElseGet(() -> services.own(EmbeddedKafka.start(parts.home().directory("kafka")))
                        .kafka());
        services.await(
                settings.kafka().isPresent()
                        ? parts.account(kafka, settings.count(Setting.TOPICS_PARTITIONS), Pace.GATHERING)
                        : parts.account(kafka, 1, Pace.PROMPT));
        CompletableFuture<Void> storing = parts.store(kafka, database);
        CompletableFuture<Bridge> bridge = parts.bridge(parts.eventSource(name), kafka);
        new Collecting(settings, services)
                .toKafka(kafka, () -> Optional.ofNullable(bridge.getNow(null)).ifPresent(Bridge::nudge));
        services.await(storing);
        services.await(bridge);
        if (settings.has(Setting.MAIL_SERVER)) {
            services.await(parts.mail(database));
        }
        return "measuring %s with scheduler %s; data in %s"
                .formatted(settings.host(), name.name().toLowerCase(Locale.ROOT), settings.home());
    }
}
