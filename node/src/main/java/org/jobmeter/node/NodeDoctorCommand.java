package org.jobmeter.node;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jobmeter.collector.gpu.Driver;
import org.jobmeter.node.doctor.Check;
import org.jobmeter.node.doctor.GpuChecks;
import org.jobmeter.node.doctor.JobChecks;
import org.jobmeter.node.doctor.KafkaChecks;
import org.jobmeter.node.settings.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The checks that a node can make of itself. */
@Command(name = "doctor", description = "Checks this machine's set-up, and says how to mend each problem.")
public class NodeDoctorCommand extends BaseCommand {
    @Mixin
    Output output = new Output();

    protected List<Supplier<List<Check>>> examinations(Settings settings, Services services) {
        Path root = Path.of("/");
        return List.of(
                new GpuChecks(settings, root, Driver.LIBRARY)::all,
                new JobChecks(settings, root)::all,
                new KafkaChecks(settings)::all);
    }

    @Override
    protected int run(Settings settings, Services services) {
        output.format();
        boolean failed = false;
        for (Supplier<List<Check>> examination : examinations(settings, services)) {
            List<Check> checks = examination.get();
            Program.OUT.print(
                    output.show(checks, () -> checks.stream().map(Check::text).collect(Collectors.joining())));
            failed |= checks.stream().anyMatch(check -> check.verdict() == Check.Verdict.PROBLEM);
        }
        return failed ? 1 : 0;
    }
}
