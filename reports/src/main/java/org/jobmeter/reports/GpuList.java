package org.jobmeter.reports;

import java.util.List;
import java.util.stream.Collectors;
import org.jobmeter.schemas.Units;
import org.jobmeter.store.GpuState;

/** The collectors' inventory and the GPUs' health as tables of text. */
public final class GpuList {
    private GpuList() {}

    public static String of(List<GpuState> gpus) {
        return table(
                List.of(
                        "HOST",
                        ">INDEX",
                        ">MINOR",
                        "UUID",
                        "MODEL",
                        ">MEMORY",
                        "MODE",
                        "MIG",
                        ">USE",
                        ">POWER",
                        ">TEMP",
                        ">ECC",
                        "XID",
                        "CONDITION"),
                gpus.stream().map(GpuList::row).toList());
    }

    private static List<String> row(GpuState gpu) {
        return Units.dashes(
                gpu.host(),
                Units.text(gpu.index()),
                Units.text(gpu.minor()),
                gpu.uuid(),
                Units.text(gpu.model()),
                Units.bytes(gpu.memory_total_bytes()),
                Units.word(gpu.compute_mode()),
                gpu.mig_slices() == null
                        ? "off"
                        : gpu.mig_instances().stream()
                                .map(mig -> mig.getSlices() + "g")
                                .collect(Collectors.joining("+", "on ", "")),
                Units.percent(gpu.utilization()),
                Units.or(gpu.power_watts(), watts -> Units.decimal(watts, 0) + " W"),
                Units.or(gpu.temperature_celsius(), celsius -> Units.decimal(celsius, 0) + " C"),
                Units.or(gpu.ecc_uncorrected(), errors -> Units.text(gpu.ecc_corrected()) + "/" + errors),
                gpu.xids().stream().map(String::valueOf).collect(Collectors.joining(",")),
                gpu.condition());
    }

    public static String table(List<String> headings, List<List<String>> rows) {
        return new Page(false).table("", headings, rows).toString();
    }
}
