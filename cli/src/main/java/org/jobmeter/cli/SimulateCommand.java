package org.jobmeter.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.ServiceCommand;
import org.jobmeter.node.Services;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.KafkaPublisher;
import org.jobmeter.schemas.Outage;
import org.jobmeter.schemas.Publisher;
import org.jobmeter.schemas.Topic;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Habit;
import org.jobmeter.simulator.Span;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        description =
                "Sends a made-up cluster's samples and events to Kafka, to try dashboards and consumers on. Its name is `simulated`.",
        footerHeading = "%nExample, beside a running `jobmeter standalone`:%n",
        footer = "  jobmeter simulate --past-hours 24")
final class SimulateCommand extends ServiceCommand {
    private static final Logger LOG = LoggerFactory.getLogger(SimulateCommand.class);
    private static final Duration ROUND = Duration.ofHours(12);
    private static final Duration POLL = Duration.ofSeconds(5);
    private static final int BATCH = 500;

    @Option(
            names = "--past-hours",
            paramLabel = "N",
            description =
                    "The past is sent first, from the last noon or midnight in UTC that is so long ago. Up to 72. Default: 6.")
    int pastHours = 6;

    @Override
    protected String start(Settings settings, Services services) throws InterruptedException {
        if (pastHours < 0 || pastHours > 72) {
            throw new WrongUsage("--past-hours must be from 0 to 72");
        }
        Kafka kafka = new Parts(settings, services).runningKafka();
        Outage outage = new Outage(LOG, "Kafka is there.");
        Publisher publisher = services.own(outage.outlast(() -> KafkaPublisher.to(kafka, Topic.JOB_EVENTS)));
        services.start("simulate", () -> {
            // The rounds are fixed in time and seeded by it, so that after a restart the same records come again.
            for (long round = Instant.now().minus(Duration.ofHours(pastHours)).toEpochMilli() / ROUND.toMillis();
                    ;
                    round++) {
                Span span = new Span(
                        round * ROUND.toMillis(), (round + 1) * ROUND.toMillis() - 4 * POLL.toMillis() - 10_000);
                send(new Delivery(Habit.cluster("simulated", span, round, 2, 2), POLL).prompt(), publisher, outage);
            }
        });
        return "simulating 4 nodes with 16 GPUs";
    }

    private static void send(List<SpecificRecord> records, Publisher publisher, Outage outage)
            throws InterruptedException {
        for (int next = 0; next < records.size(); ) {
            Thread.sleep(Math.max(0, Delivery.timeMs(records.get(next)) - System.currentTimeMillis()));
            List<SpecificRecord> due = records.subList(next, Math.min(records.size(), next + BATCH)).stream()
                    .takeWhile(record -> Delivery.timeMs(record) <= System.currentTimeMillis())
                    .toList();
            next += outage.outlast(() -> {
                publisher.publish(due);
                return due.size();
            });
        }
    }
}
