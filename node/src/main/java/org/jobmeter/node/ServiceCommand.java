package org.jobmeter.node;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;

/** A command that works until a signal stops it, which is then a success. */
public abstract class ServiceCommand extends BaseCommand {
    @Override
    protected int run(Settings settings, Services services) throws InterruptedException {
        try {
            AtomicBoolean ready = new AtomicBoolean();
            if (settings.has(Setting.METRICS_ADDRESS)) {
                services.own(new MetricsServer(settings, ready::get));
            }
            String what = start(settings, services);
            ready.set(true);
            Program.OUT.println("ready: " + what);
            services.awaitStop();
        } catch (InterruptedException | RuntimeException e) {
            if (Signal.exitCode().isEmpty()) {
                throw e;
            }
        }
        return 0;
    }

    /** Returns, once the services are at work, what they do. */
    protected abstract String start(Settings settings, Services services) throws InterruptedException;
}
