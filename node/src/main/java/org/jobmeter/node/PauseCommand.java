package org.jobmeter.node;

import java.time.Duration;
import java.util.List;
import org.jobmeter.collector.gpu.PauseFiles;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.schemas.Failure;
import picocli.CommandLine.Command;

@Command(
        name = "pause",
        description = {
            "Has this node's collector let go of the driver, and waits until it has.",
            "For a GPU reset, a MIG change or a driver upgrade. CPU and memory are still measured.",
            "The pause lasts until `collect resume` or a reboot."
        })
final class PauseCommand extends BaseCommand {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Override
    protected int run(Settings settings, Services services) throws InterruptedException {
        for (PauseFiles pause : ofCollectors(settings)) {
            if (!pause.request(PATIENCE)) {
                throw new Failure("the collector has not let go of the driver, in which a call may hang."
                        + " It lets go as soon as it can; stop it to be sure");
            }
        }
        Program.OUT.println("paused: the collector has let go of the driver");
        return 0;
    }

    private static List<PauseFiles> ofCollectors(Settings settings) {
        List<PauseFiles> pauses = Collecting.pauses(settings);
        if (pauses.isEmpty()) {
            throw new Failure("no collector has used " + settings.home() + " or " + Collecting.SERVICE_HOME
                    + ": run this as root or as the collector's user, and with its `home`");
        }
        return pauses;
    }

    @Command(name = "resume", description = "Lets this node's collector read the GPUs again.")
    static final class Resume extends BaseCommand {
        @Override
        protected int run(Settings settings, Services services) {
            ofCollectors(settings).forEach(PauseFiles::callOff);
            Program.OUT.println("resumed");
            return 0;
        }
    }
}
