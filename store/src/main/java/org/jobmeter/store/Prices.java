package org.jobmeter.store;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.schemas.Amounts;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.ModelName;
import org.jspecify.annotations.Nullable;

/**
 * A site's dated rates. Each holds from its date until a later one for the same model.
 *
 * @param carbon in grams of CO2 for a kWh
 * @param pue what the site draws for each kWh of the boards; 1 if there is none
 */
public record Prices(String currency, List<Rate> gpuHour, List<Rate> kwh, List<Rate> carbon, List<Rate> pue) {
    public static final Prices NONE = new Prices("", List.of(), List.of(), List.of(), List.of());

    private static final Pattern RATE =
            Pattern.compile("(?:(\\d{4}-\\d\\d-\\d\\d)\\s+)?(?:([^=]+?)\\s*=\\s*)?(\\d{1,9}(?:\\.\\d+)?)");
    private static final double JOULES_PER_KWH = 3.6e6;

    /** The model is some whole words of a model's name, or empty for every other. */
    public record Rate(Instant since, String model, double amount) {}

    /**
     * What some use comes to. A figure is null where the site has no rate for it, or nothing is known.
     *
     * @param complete no part of the use lacked its rate or its energy; otherwise the figures are too low
     */
    public record Bill(@Nullable Double cost, @Nullable Double co2Kilograms, boolean complete) {
        public static final Bill NOTHING = new Bill(null, null, true);

        public Bill plus(Bill other) {
            return new Bill(
                    Amounts.plus(cost, other.cost),
                    Amounts.plus(co2Kilograms, other.co2Kilograms),
                    complete && other.complete);
        }
    }

    /** From {@code H100=2.5, 1.2, 2027-01-01 H100=2.8}. Null if it is not such a list, or has a rate twice. */
    public static @Nullable List<Rate> parse(String text, boolean byModel, ZoneId zone) {
        List<Rate> rates = new ArrayList<>();
        for (String entry : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            Matcher parts = RATE.matcher(entry.strip());
            if (!parts.matches() || (parts.group(2) != null && !byModel)) {
                return null;
            }
            Instant since = parts.group(1) == null
                    ? Instant.EPOCH
                    : LocalDate.parse(parts.group(1)).atStartOfDay(zone).toInstant();
            rates.add(new Rate(since, requireNonNullElse(parts.group(2), ""), Double.parseDouble(parts.group(3))));
        }
        return rates.stream()
                                .map(rate -> List.of(rate.since(), rate.model()))
                                .distinct()
                                .count()
                        == rates.size()
                ? rates
                : null;
    }

    public boolean hasCost() {
        return !gpuHour.isEmpty() || !kwh.isEmpty();
    }

    public boolean hasCarbon() {
        return !carbon.isEmpty();
    }

    /** The two times, and between them those at which a rate changes. */
    public List<Instant> cuts(Instant from, Instant to) {
        Stream<Instant> changes = Stream.of(gpuHour, kwh, carbon, pue)
                .flatMap(List::stream)
                .map(Rate::since)
                .filter(at -> at.isAfter(from) && at.isBefore(to))
                .distinct()
                .sorted();
        return Stream.concat(Stream.concat(Stream.of(from), changes), Stream.of(to))
                .toList();
    }

    /** At the rates of one moment. */
    public Bill bill(Instant at, @Nullable String model, double gpuHours, @Nullable Double joules, boolean allMetered) {
        Double perHour = rate(gpuHour, at, model);
        Double perKwh = rate(kwh, at, null);
        Double grams = rate(carbon, at, null);
        Double drawn = joules == null ? null : joules / JOULES_PER_KWH * requireNonNullElse(rate(pue, at, null), 1.0);
        boolean metered = drawn != null && allMetered;
        return new Bill(
                Amounts.plus(times(perHour, gpuHours), times(perKwh, drawn)),
                times(Amounts.ratio(grams, 1000), drawn),
                (gpuHour.isEmpty() || perHour != null)
                        && (kwh.isEmpty() || (perKwh != null && metered))
                        && (carbon.isEmpty() || (grams != null && metered)));
    }

    /** A run that crosses the date of a new rate is split there by its time. */
    public Bill bill(JobReport report) {
        Instant end = requireNonNullElse(report.getEndedAt(), report.getIssuedAt());
        Instant start = requireNonNullElse(report.getStartedAt(), end);
        List<Instant> cuts = cuts(start, end);
        Bill sum = Bill.NOTHING;
        for (int i = 1; i < cuts.size(); i++) {
            double share = cuts.size() == 2
                    ? 1
                    : (double) Duration.between(cuts.get(i - 1), cuts.get(i)).toMillis()
                            / Duration.between(start, end).toMillis();
            for (Charge charge : Charge.of(report)) {
                sum = sum.plus(bill(
                        cuts.get(i - 1),
                        charge.model(),
                        share * charge.seconds() / 3600,
                        times(share, charge.joules()),
                        Charge.isNegligible(charge.unmeteredSeconds(), charge.seconds())));
            }
        }
        return sum;
    }

    /** The latest of the rates whose model fits best. */
    private static @Nullable Double rate(List<Rate> rates, Instant at, @Nullable String model) {
        return rates.stream()
                .filter(rate ->
                        !rate.since().isAfter(at) && (rate.model().isEmpty() || ModelName.has(model, rate.model())))
                .max(Comparator.comparingInt((Rate rate) -> rate.model().length())
                        .thenComparing(Rate::since))
                .map(Rate::amount)
                .orElse(null);
    }

    private static @Nullable Double times(@Nullable Double rate, @Nullable Double amount) {
        return rate == null || amount == null ? null : rate * amount;
    }
}
