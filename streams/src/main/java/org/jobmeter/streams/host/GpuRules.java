package org.jobmeter.streams.host;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.Map;
import org.jobmeter.schemas.ModelName;
import org.jobmeter.schemas.state.Meter;

/**
 * What a site knows of its GPUs.
 *
 * @param idleWatts a board's draw with nothing running, by a word of its model's name
 */
public record GpuRules(Numbering numbering, Map<String, Double> idleWatts) {
    /** What a scheduler's GPU ids are. */
    public enum Numbering {
        /** The N of /dev/nvidiaN. */
        MINOR,
        /** NVML's index, as nvidia-smi shows it. */
        INDEX
    }

    /** The configured value for the model, else the lowest draw that this board was seen to have unused, else none. */
    double idleWatts(Meter meter) {

        return idleWatts.entrySet().stream()
                .filter(entry -> ModelName.has(meter.getModel(), entry.getKey()))
                .max(Comparator.comparingInt((Map.Entry<String, Double> entry) ->
                                entry.getKey().length())
                        .thenComparing(Map.Entry::getKey))
                .map(Map.Entry::getValue)
                .orElse(requireNonNullElse(meter.getUnusedWatts(), 0.0));
    }
}
