package org.jobmeter.reports;

import java.time.ZoneId;
import java.util.List;
import org.jobmeter.store.Inventory;

/** The collectors' inventory as tables of text. */
public final class GpuList {
    private GpuList() {}

    public static String of(List<Inventory> hosts, ZoneId zone) {
        return table(
                List.of(
                        "HOST",
                        ">INDEX",
                        ">MINOR",
                        "UUID",
                        "MODEL",
                        ">MEMORY",
                        "MODE",
                        "CAPABILITY",
                        ">MIG",
                        "LAST HEARD"),
                hosts.stream()
                        .flatMap(host -> host.gpus().stream()
                                .map(gpu -> List.of(
                                        host.host(),
                                        Units.text(gpu.getIndex()),
                                        Units.text(gpu.getMinor()),
                                        gpu.getUuid(),
                                        Units.text(gpu.getModel()),
                                        Units.bytes(gpu.getMemoryTotalBytes()),
                                        Units.word(gpu.getComputeMode()),
                                        Units.text(gpu.getComputeCapability()),
                                        gpu.getMigSlices() == null
                                                ? "off"
                                                : Integer.toString(
                                                        gpu.getMigInstances().size()),
                                        Units.time(host.heard_at(), zone))))
                        .toList());
    }

    public static String table(List<String> headings, List<List<String>> rows) {
        return new Page().table("", headings, rows).toString();
    }
}
