package org.jobmeter.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PricesTest {
    private static final Instant JULY = Instant.parse("2026-07-01T00:00:00Z");

    static Prices prices(String gpuHour, String kwh, String carbon, String pue) {
        return new Prices(
                "EUR",
                Prices.parse(gpuHour, true, ZoneOffset.UTC),
                Prices.parse(kwh, false, ZoneOffset.UTC),
                Prices.parse(carbon, false, ZoneOffset.UTC),
                Prices.parse(pue, false, ZoneOffset.UTC));
    }

    @ParameterizedTest
    @CsvSource({
        "NVIDIA H100 80GB HBM3, 0, 3",
        "NVIDIA H100 80GB HBM3, -1, 2",
        "NVIDIAH10080GBHBM3, 0, 3",
        "h100, 0, 3",
        "NVIDIA A100-SXM4-40GB, 0, 1",
        "NVIDIA A10, 0, 0.5",
        "TeslaA100_PCIE_40GB, 0, 1",
        ", 0, 1"
    })
    void theRateIsTheLatestOfTheModelThatFitsBest(String model, int seconds, double cost) {
        assertThat(prices("H100=2, 1, 2026-07-01 H100=3, A10=0.5", "", "", "")
                        .bill(JULY.plusSeconds(seconds), model, 1, null, false))
                .isEqualTo(new Prices.Bill(cost, null, true));
    }

    @Test
    void energyIsPricedWithTheSitesOverheadAndWhatIsUnknownIsNotFree() {
        Prices prices = prices("H100=2", "0.25", "400", "1.5");

        assertThat(prices.bill(JULY, "H100", 10, 7.2e6, true))
                .isEqualTo(new Prices.Bill(20.75, 1.2000000000000002, true));
        assertThat(prices.bill(JULY, "H100", 10, null, false)).isEqualTo(new Prices.Bill(20.0, null, false));
        assertThat(prices.bill(JULY, "T4", 10, 7.2e6, true).complete()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,2", "H100", "-1", "2026-07-01", "H100=1, H100=2"})
    void anythingElseIsRefused(String text) {
        assertThat(Prices.parse(text, true, ZoneOffset.UTC)).isNull();
    }
}
