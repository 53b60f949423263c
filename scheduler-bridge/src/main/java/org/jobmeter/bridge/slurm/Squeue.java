package org.jobmeter.bridge.slurm;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jobmeter.schemas.Job;
import org.jobmeter.schemas.Placement;
import org.jobmeter.schemas.Request;
import org.jobmeter.schemas.RequestScope;
import org.jobmeter.schemas.SchedulerTotals;

/** Reads {@code squeue --json}: what the controller has now, jobs that ended in the last minutes included. */
final class Squeue {
    static final List<String> COMMAND = List.of("squeue", "--json", "--all", "--states=all");

    private static final List<Map.Entry<String, RequestScope>> GPU_REQUESTS = List.of(
            Map.entry("tres_per_job", RequestScope.JOB),
            Map.entry("tres_per_node", RequestScope.HOST),
            Map.entry("tres_per_task", RequestScope.SLOT),
            Map.entry("tres_per_socket", RequestScope.UNKNOWN));

    private Squeue() {}

    static Stream<Listed> read(String cluster, JsonNode node) {
        Set<String> flags = Fields.words(node.path("job_state"));
        boolean pending = flags.contains("PENDING") || flags.contains("REQUEUED");
        String nodes = Fields.text(node.path("nodes"));
        // A pending job shows the start that is expected, and one cancelled while pending the time of that.
        boolean started = !pending && nodes != null;
        Tres allocated = Tres.parse(started ? node.path("tres_alloc_str").asText() : "");
        Job job = Listed.named(
                        cluster,
                        node.path("job_id"),
                        node.path("array_job_id"),
                        node.path("array_task_id"),
                        node.path("het_job_id"),
                        node.path("het_job_offset"))
                .setAttempt(node.path("restart_cnt").asInt() + 1)
                .setUser(Fields.text(node.path("user_name")))
                .setGroup(Fields.text(node.path("group_name")))
                .setProject(Fields.text(node.path("account")))
                .setQueue(Fields.text(node.path("partition")))
                .setJobName(Fields.text(node.path("name")))
                .setSubmittedAt(Fields.time(node.path("submit_time")))
                .setStartedAt(started ? Fields.time(node.path("start_time")) : null)
                .setRequest(request(node, allocated))
                .build();
        Placement placement = started && nodes != null
                ? Placements.of(Ranges.hosts(nodes), allocated, node.path("job_resources"), node.path("gres_detail"))
                : null;
        if (placement != null
                && Objects.equals(placement.getGpuCount(), 0)
                && job.getRequest().getGpuScope() != null) {
            placement.setGpuCount(null); // It asked for some, and the site does not track them as a TRES.
        }
        return new Listed(
                        job,
                        flags,
                        Listed.reason(node.path("state_reason")),
                        placement,
                        Fields.time(node.path(pending ? "start_time" : "suspend_time")),
                        Fields.time(node.path("resize_time")),
                        pending || Listed.end(flags).isEmpty() ? null : Fields.time(node.path("end_time")),
                        Fields.exitCode(node.path("exit_code")),
                        SchedulerTotals.newBuilder().build(),
                        !flags.contains("COMPLETING"))
                .elements(Fields.text(node.path("array_task_string")));
    }

    private static Request request(JsonNode node, Tres allocated) {
        Request.Builder request = Listed.request(
                        Tres.parse(node.path("tres_req_str").asText()),
                        allocated,
                        node.path("memory_per_cpu"),
                        node.path("memory_per_node"),
                        node.path("time_limit"))
                .setRequirement(Fields.text(node.path("features")));
        GPU_REQUESTS.stream()
                .filter(way -> node.path(way.getKey()).asText().matches(".*\\b(gpu|shard|mps)\\b.*"))
                .findFirst()
                .ifPresent(way -> request.setGpuScope(way.getValue())
                        .setGpuRequirement(node.path(way.getKey()).asText()));
        Long perTask = Fields.number(node.path("cpus_per_task"));
        request.setCoresPerTask(perTask == null || perTask < 1 ? null : perTask.intValue());
        if (node.has("batch_flag")) {
            request.setInteractive(!node.path("batch_flag").asBoolean());
        }
        if (node.has("mail_type")) {
            boolean wanted = Fields.words(node.path("mail_type")).contains("END");
            request.setMailWanted(wanted).setMailTo(wanted ? Fields.text(node.path("mail_user")) : null);
        }
        return request.build();
    }
}
