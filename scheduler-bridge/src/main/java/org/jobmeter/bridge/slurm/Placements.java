package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jobmeter.schemas.GpuGrant;
import org.jobmeter.schemas.HostPlacement;
import org.jobmeter.schemas.Placement;

/** What Slurm gave a job, host by host. */
final class Placements {
    /** {@code gpu:h100:2(IDX:0-1)}, or for parts of GPUs {@code shard:2(0/4,2/4)}. */
    private static final Pattern GRES =
            Pattern.compile("(?:^|,)(gpu|shard|mps)(?::(\\(null\\)|[^:(,]+))??(?::\\d+)?\\(([^)]*)\\)");

    private static final Pattern PART = Pattern.compile("(\\d{1,9})/(\\d{1,9})");

    private Placements() {}

    /** With the GPUs' ids, which squeue shows only while the job runs. */
    static Placement of(List<String> hosts, Tres allocated, JsonNode resources, JsonNode gresDetail) {
        Map<String, JsonNode> byName = new LinkedHashMap<>();
        resources
                .at("/nodes/allocation")
                .forEach(node -> byName.put(node.path("name").asText(), node));
        // The details are in the controller's order of nodes, which the list of hosts need not have.
        List<String> ordered = byName.keySet().equals(Set.copyOf(hosts)) ? List.copyOf(byName.keySet()) : hosts;
        Placement placement = counted(ordered, allocated);
        int named = 0;
        for (int i = 0; i < ordered.size(); i++) {
            HostPlacement host = placement.getHosts().get(i);
            JsonNode node = byName.get(host.getHost());
            if (node != null) {
                Long mebibytes = Fields.number(node.at("/memory/allocated"));
                host.setCores(Fields.count(node.at("/cpus/count")));
                host.setMemoryBytes(mebibytes == null || mebibytes == 0 ? null : mebibytes << 20);
            }
            List<GpuGrant> grants = gresDetail.size() == ordered.size()
                    ? grants(gresDetail.get(i).asText())
                    : List.of();
            if (!grants.isEmpty()) {
                host.setGpus(grants);
                named += grants.size();
            }
        }
        if (named > 0) {
            placement.getHosts().stream()
                    .filter(host -> host.getGpus().stream().allMatch(grant -> grant.getId() == null))
                    .forEach(host -> host.setGpus(List.of()));
            placement.setGpuCount(named);
        }
        return placement;
    }

    /** From the totals alone. How GPUs are spread over several hosts is left to what the hosts show. */
    static Placement counted(List<String> hosts, Tres allocated) {
        boolean parts = allocated.hasPartOfGpu();
        int gpus = requireNonNullElse(allocated.gpus(), parts ? hosts.size() : 0);
        GpuGrant some = GpuGrant.newBuilder()
                .setModel(allocated.gpuType())
                .setExclusive(!parts)
                .build();
        boolean one = hosts.size() == 1;
        return new Placement(
                allocated.count("cpu"),
                gpus,
                hosts.stream()
                        .map(host -> new HostPlacement(
                                host,
                                one ? allocated.count("cpu") : null,
                                one ? allocated.memoryBytes() : null,
                                Collections.nCopies(one ? gpus : 0, some)))
                        .toList());
    }

    static List<GpuGrant> grants(String detail) {
        List<GpuGrant> grants = new ArrayList<>();
        for (MatchResult gres : GRES.matcher(detail).results().toList()) {
            String model = "(null)".equals(gres.group(2)) ? null : gres.group(2);
            String where = gres.group(3);
            if (where.matches("IDX:\\d.*")) {
                for (String id : Ranges.numbers(where.substring("IDX:".length()), Ranges.MOST_HOSTS)
                        .toList()) {
                    grants.add(new GpuGrant(
                            Integer.valueOf(id),
                            null,
                            model,
                            null,
                            null,
                            gres.group(1).equals("gpu")));
                }
            }
            List<MatchResult> parts = PART.matcher(where).results().toList();
            for (int id = 0; id < parts.size(); id++) {
                double taken = Double.parseDouble(parts.get(id).group(1));
                if (taken > 0) {
                    double share =
                            Math.min(1, taken / Double.parseDouble(parts.get(id).group(2)));
                    grants.add(new GpuGrant(id, null, model, null, share, false));
                }
            }
        }
        return grants;
    }
}
