package org.jobmeter.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.NodeDoctorCommand;
import org.jobmeter.node.Services;
import org.jobmeter.node.doctor.Check;
import org.jobmeter.node.settings.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** A node's checks, and those of the database and the scheduler. */
@Command(name = "doctor")
final class DoctorCommand extends NodeDoctorCommand {
    @Mixin
    SchedulerOption scheduler = new SchedulerOption();

    @Override
    protected List<Supplier<List<Check>>> examinations(Settings settings, Services services) {
        List<Supplier<List<Check>>> all = new ArrayList<>(super.examinations(settings, services));
        all.add(new SiteChecks(
                new Parts(settings, services), scheduler.chosen(settings).orElse(Parts.SchedulerName.NONE))::all);
        return all;
    }
}
