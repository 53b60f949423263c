package org.jobmeter.reports;

import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jobmeter.schemas.EventKind;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.Units;
import org.jobmeter.store.Availability;

/** A run's story as text. */
public final class StoryPage {
    private StoryPage() {}

    public static String of(Story story, ZoneId zone) {
        Page page = new Page(false)
                .line("Job " + story.job_id() + (story.attempt() > 1 ? ", attempt " + story.attempt() : "") + ": "
                        + story.state())
                .blank();
        request(story, page);
        page.blank();
        for (Story.Step step : story.steps()) {
            page.line("  " + Units.time(step.at(), zone) + "  " + Units.word(step.kind())
                    + (step.detail() == null ? "" : ": " + step.detail()));
            if (step.kind() == EventKind.SUBMITTED || step.kind() == EventKind.REQUEUED) {
                waits(story, page);
            } else if (step.kind() == EventKind.STARTED && story.placement() != null) {
                story.placement()
                        .getHosts()
                        .forEach(host -> page.line("      on " + host.getHost() + ": "
                                + Units.count(host.getCores(), "core") + gpus(host)));
            }
        }
        return page.toString();
    }

    private static void request(Story story, Page page) {
        Request request = story.request();
        StringJoiner asked = new StringJoiner(", ").setEmptyValue(Units.UNKNOWN);
        Optional.ofNullable(request.getCores()).ifPresent(cores -> asked.add(Units.count(cores, "core")));
        Optional.ofNullable(request.getGpus())
                .ifPresent(gpus -> asked.add(
                        Units.count(gpus, (request.getGpuType() == null ? "" : request.getGpuType() + " ") + "GPU")));
        Optional.ofNullable(request.getMemoryBytes()).ifPresent(bytes -> asked.add(Units.bytes(bytes)));
        Optional.ofNullable(request.getTimeLimitSeconds())
                .ifPresent(limit -> asked.add("at most " + Units.duration(limit.doubleValue())));
        Optional.ofNullable(story.queue()).ifPresent(queue -> asked.add("queue " + queue));
        page.field("Asked for", asked.toString());
        Optional.ofNullable(request.getRequirement()).ifPresent(text -> page.field("Requirement", text));
        Optional.ofNullable(request.getGpuRequirement()).ifPresent(text -> page.field("GPU request", text));
        Optional.ofNullable(request.getEffectiveRequirement()).ifPresent(text -> page.field("Effective", text));
    }

    private static void waits(Story story, Page page) {
        story.waits()
                .forEach(wait -> page.line("      waited " + Units.duration(wait.seconds()) + ": "
                        + requireNonNullElse(wait.reason(), "no reason recorded")));
        Availability gpus = story.meanwhile();
        if (gpus != null) {
            page.line("      of " + Units.decimal(gpus.gpus(), 0) + " matching GPUs, " + Units.decimal(gpus.free(), 1)
                    + " were free and " + Units.decimal(gpus.held_idle(), 1)
                    + " held but idle (means of those quarters of an hour)");
        }
    }

    private static String gpus(HostPlacement host) {
        List<String> named = host.getGpus().stream()
                .filter(gpu -> gpu.getId() != null || gpu.getUuid() != null)
                .map(gpu -> (gpu.getId() == null ? gpu.getUuid() : gpu.getId().toString())
                        + (gpu.getShare() == null ? "" : " (" + Units.fraction(gpu.getShare()) + ")"))
                .toList();
        return host.getGpus().isEmpty()
                ? ""
                : named.isEmpty()
                        ? ", " + Units.count(host.getGpus().size(), "GPU")
                        : ", GPU " + String.join(", ", named);
    }
}
