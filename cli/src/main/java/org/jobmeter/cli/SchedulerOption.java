package org.jobmeter.cli;

import java.util.Optional;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that names the scheduler. */
final class SchedulerOption {
    @Option(names = "--scheduler", paramLabel = "slurm|lsf|none", description = "The scheduler to follow.")
    Parts.@Nullable SchedulerName scheduler;

    Optional<Parts.SchedulerName> chosen(Settings settings) {
        return Optional.ofNullable(scheduler)
                .or(() -> settings.has(Setting.SCHEDULER)
                        ? Optional.of(settings.choice(Setting.SCHEDULER, Parts.SchedulerName.class))
                        : Optional.empty());
    }
}
