package org.jobmeter.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.simulator.Cluster;
import org.jobmeter.simulator.Delivery;
import org.jobmeter.simulator.Habit;
import org.junit.jupiter.api.Test;

/** A simulated week through the whole topology. */
class PlantedWasteTest {
    @Test
    void nearlyEveryWastefulJobGetsItsFindingAndNearlyNoHealthyOneGetsAny() {
        Cluster week = Habit.cluster("c", Pipeline.seconds(0, 7 * 86_400), Long.getLong("seed", 1), 1, 4);

        Map<Boolean, List<JobReport>> healthy =
                Pipeline.of(new Delivery(week, Duration.ofMinutes(10)).prompt()).reports().values().stream()
                        .collect(Collectors.partitioningBy(
                                report -> Habit.of(report.getJobName()).finding() == null));

        List<String> missed = healthy.get(false).stream()
                .filter(report -> report.getFindings().stream().noneMatch(finding -> finding.getCode()
                        .equals(Habit.of(report.getJobName()).finding())))
                .map(JobReport::getJobName)
                .toList();
        List<String> nagged = healthy.get(true).stream()
                .flatMap(report -> report.getFindings().stream()
                        .limit(1)
                        .map(finding -> report.getJobName() + ": " + finding.getEvidence()))
                .toList();
        System.out.printf(
                "Missed %d of %d wasteful jobs, and flagged %d of %d healthy ones%n",
                missed.size(),
                healthy.get(false).size(),
                nagged.size(),
                healthy.get(true).size());
        assertThat(healthy.values()).allSatisfy(jobs -> assertThat(jobs).hasSizeGreaterThan(400));
        assertThat(missed).hasSizeLessThanOrEqualTo(healthy.get(false).size() / 20);
        assertThat(nagged).hasSizeLessThanOrEqualTo(healthy.get(true).size() / 100);
    }
}
