package org.jobmeter.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.JobEvent;
import org.jobmeter.schemas.RunId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends DatabaseTestBase {
    private Usage usage(Usage.By by, int fromSecond, Instant asOf, Prices prices) {
        return queries.usage(new Usage.Question(by, T0.plusSeconds(fromSecond), T0.plus(Duration.ofDays(2)), asOf, "c"))
                .read(prices);
    }

    @Test
    void usageSplitsAtThePeriodsEdgeAndCountsHoursThatNoHostBooked() {
        writeJob("1", "user1");
        write(batch -> batch.add(report("2", "user2", 1, null)));

        Usage usage = usage(Usage.By.USER, 900, null, Prices.NONE);

        assertThat(usage.groups())
                .containsExactly(
                        new Usage.Group("user1", 1, 0.25, 0.025, 2.0, 0, null, null, true),
                        new Usage.Group("user2", 1, 0.25, null, null, 0.25, null, null, true));
        assertThat(usage.reconciliation()).isEqualTo(new Usage.Reconciliation(2000, 7, 0, 0, 2007));
        assertThat(usage(Usage.By.USER, 450, null, Prices.NONE).total().energy_joules())
                .isEqualTo(2.5);
        assertThat(usage(Usage.By.HOST, 0, null, Prices.NONE).groups())
                .extracting(Usage.Group::name, Usage.Group::runs, Usage.Group::gpu_hours)
                .containsExactly(tuple("n1", 2L, 1.0));
    }

    @Test
    void aRunThatCrossesANewRateIsCountedOnceAndPricedInParts() {
        writeJob("1", "user1");
        Prices prices = new Prices(
                "",
                List.of(new Prices.Rate(Instant.EPOCH, "", 4), new Prices.Rate(T0.plusSeconds(900), "H100", 8)),
                List.of(),
                List.of(),
                List.of());

        assertThat(usage(Usage.By.USER, 0, null, prices).total())
                .extracting(Usage.Group::runs, Usage.Group::cost)
                .containsExactly(1L, 3.0);
        assertThat(prices.bill(report("1", "user1", 1, 3.0)).cost()).isEqualTo(3.0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 900})
    void anInvoiceIsMadeAgainAsItWasWhateverHasComeSince(int fromSecond) throws SQLException {
        write(batch -> {
            for (String id : List.of("1", "2")) {
                batch.add(JobEvent.newBuilder()
                        .setKind(EventKind.STARTED)
                        .setAt(T0)
                        .setJob(job(id, "user" + id))
                        .build());
                batch.add(period(id, "user" + id, 0, 900, 1000));
                batch.add(period(id, "user" + id, 1, 300, 500));
            }
            batch.add(report("1", "user1", 1, 1.5));
            batch.addLive(RunId.of(job("2", "user2")), report("2", "user2", 0, 1.5));
        });
        Usage invoice = usage(Usage.By.USER, fromSecond, null, Prices.NONE);
        Instant then = Instant.parse(test.rows("SELECT to_json(now() AT TIME ZONE 'UTC') #>> '{}' || 'Z'")
                .get(0));

        write(batch -> {
            for (String id : List.of("1", "2", "3")) {
                batch.add(period(id, "user" + id, 1, 900, 2000));
                batch.add(report(id, "user" + id, 2, 3.0));
            }
        });

        Usage again = usage(Usage.By.USER, fromSecond, then, Prices.NONE);
        assertThat(again.groups()).hasSize(2).isEqualTo(invoice.groups());
        assertThat(again.reconciliation()).isEqualTo(invoice.reconciliation());
        assertThat(usage(Usage.By.USER, fromSecond, null, Prices.NONE).total().energy_joules())
                .isEqualTo(fromSecond == 0 ? 9 : 6);
    }
}
