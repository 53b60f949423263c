package org.jobmeter.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.Json;
import org.jobmeter.schemas.Units;

/** Adds up a period's usage, each part of it at its own rates. */
public record UsageQuery(Database database, Usage.Question question) {
    /** The groups and the reconciliation are read in one snapshot, so they agree. */
    public Usage read(Prices prices) {
        Map<Optional<String>, Usage.Group> groups = new HashMap<>();
        List<Usage.Reconciliation> ledger = new ArrayList<>();
        try (Connection connection = database.connect()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            List<Instant> cuts = prices.cuts(question.from(), question.to());
            for (int i = 1; i < cuts.size(); i++) {
                Instant since = cuts.get(i - 1);
                Sql.queryWhole(
                        connection,
                        "read-usage",
                        row -> groups.merge(
                                Optional.ofNullable(row.getString(1)), group(row, prices, since), Usage.Group::plus),
                        question.by().name(),
                        since,
                        cuts.get(i),
                        question.cluster(),
                        question.asOf(),
                        // A run is counted in the first part that it touches.
                        i == 1 ? Instant.EPOCH : since);
            }
            Sql.queryWhole(
                    connection,
                    "read-reconciliation",
                    row -> ledger.add(Json.read(row.getString(1), Usage.Reconciliation.class)),
                    question.from(),
                    question.to(),
                    question.cluster(),
                    question.asOf());
        } catch (SQLException e) {
            throw database.failure("cannot read", e);
        }
        List<Usage.Group> sorted = groups.values().stream()
                .map(Usage.Group::rounded)
                .sorted(Comparator.comparingDouble(Usage.Group::gpu_hours)
                        .reversed()
                        .thenComparing(group -> Units.text(group.name())))
                .toList();
        return new Usage(
                question.by(),
                question.from(),
                question.to(),
                question.asOf(),
                prices.currency(),
                sorted,
                sorted.stream().reduce(Usage.Group.NOTHING, Usage.Group::plus).rounded(),
                ledger.isEmpty() ? null : ledger.get(0));
    }

    private static Usage.Group group(ResultSet row, Prices prices, Instant at) throws SQLException {
        double hours = row.getDouble(4) / 3600;
        Double joules = row.getObject(6, Double.class);
        Prices.Bill bill = prices.bill(
                at, row.getString(2), hours, joules, Charge.isNegligible(row.getDouble(7), row.getDouble(4)));
        return new Usage.Group(
                row.getString(1),
                row.getLong(3),
                hours,
                Amounts.ratio(row.getObject(5, Double.class), 3600),
                joules,
                row.getDouble(7) / 3600,
                bill.cost(),
                bill.co2Kilograms(),
                bill.complete());
    }

    /** For a chart. Days are cut by the zone's offset at the start of the period. */
    public List<Usage.Day> days(ZoneId zone) {
        List<Usage.Day> days = new ArrayList<>();
        try (Connection connection = database.connect()) {
            Sql.queryWhole(
                    connection,
                    "read-days",
                    row -> days.add(new Usage.Day(
                            row.getObject(1, LocalDate.class), row.getDouble(2), row.getObject(3, Double.class))),
                    question.from(),
                    question.to(),
                    question.cluster(),
                    question.asOf(),
                    zone.getRules().getOffset(question.from()).getTotalSeconds());
        } catch (SQLException e) {
            throw database.failure("cannot read", e);
        }
        return days;
    }
}
