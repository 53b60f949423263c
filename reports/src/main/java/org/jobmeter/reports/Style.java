package org.jobmeter.reports;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jobmeter.schemas.Units;
import org.jobmeter.store.Prices;

/**
 * How a site and a reader want things shown.
 *
 * @param colour whether text may have a terminal's colours
 */
public record Style(ZoneId zone, Prices prices, boolean colour) {
    /** Cost and CO2, as far as the site has rates for them. */
    List<Sheet.Fact> facts(Prices.Bill bill) {
        List<Sheet.Fact> facts = new ArrayList<>();
        if (prices.hasCost()) {
            facts.add(new Sheet.Fact("Cost", Units.or(bill.cost(), cost -> (atLeast(bill.complete())
                            + Units.decimal(cost, 2) + " " + prices.currency())
                    .strip())));
        }
        if (prices.hasCarbon()) {
            facts.add(new Sheet.Fact(
                    "CO2",
                    Units.or(
                            bill.co2Kilograms(),
                            kilograms -> atLeast(bill.complete()) + Units.decimal(kilograms, 3) + " kg")));
        }
        return facts;
    }

    private static String atLeast(boolean complete) {
        return complete ? "" : "at least ";
    }
}
