package org.jobmeter.bridge.lsf;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import org.jobmeter.schemas.Json;

/** Synthetic records of LSF's logs and rows of bjobs, for jobs of user1 on node1. Times are in seconds since 1970. */
public final class SyntheticLsf {
    private static final DateTimeFormatter LOCAL =
            DateTimeFormatter.ofPattern("MMM ppd HH:mm:ss yyyy", Locale.ROOT).withZone(ZoneId.systemDefault());
    private static final String NO_CLUSTER = "\"\" -1 \"\" -1";

    private SyntheticLsf() {}

    private static String record(String type, long at, String fields) {
        return "\"" + type + "\" \"10.108\" " + at + " " + fields + "\n";
    }

    private static String usage(double cpuSeconds) {
        return cpuSeconds + " 0.0" + " 0".repeat(17);
    }

    public static String submitted(int id, long at, String name) {
        return record(
                "JOB_NEW",
                at,
                id + " 2001 0 1 " + at + " 0 0 -1 0 0 \"user1\"" + " -1".repeat(9)
                        + " 600 -1 \"\" 100.00 18 \"gpu\" \"\" \"login\"" + " \"\"".repeat(7) + " 0 \"\" \"\" \"" + name
                        + "\" \"run --token \"\"secret\"\"\n\" 0 \"\" \"project1\" 1");
    }

    /** As lsb.events has it. */
    public static String started(int id, int index, long at, String effective) {
        return record(
                "JOB_START",
                at,
                id + " 4 0 0 100.0 1 \"node1\" \"\" \"\" 0 \"group1\" " + index + " \"\" 0 0 \"" + effective + "\" "
                        + NO_CLUSTER);
    }

    /** As lsb.events has it. */
    public static String status(int id, int index, long at, int status, int exitInfo) {
        return record(
                "JOB_STATUS",
                at,
                id + " " + status + " 0 0 0.0 " + at + " 1 " + usage(0.5) + " 0 " + index + " " + exitInfo
                        + " 0 2048 1024 " + NO_CLUSTER);
    }

    public static String requeued(int id, long at) {
        return record("JOB_REQUEUE", at, id + " 0 0");
    }

    /** As lsb.acct has it, from 1000 to 1100. Hosts and the GPU block come with their counts. */
    public static String finished(int id, String hosts, String effective, String gpuBlock) {
        return record(
                "JOB_FINISH",
                1100,
                id + " 2001 0 1 900 0 0 1000 \"user1\" \"gpu\"" + " \"\"".repeat(9) + " 0 " + hosts
                        + " 64 100.0 \"\" \"./secret\" " + usage(50)
                        + " \"\" \"project1\" 0 1 \"\" \"\" 0 4096 0" + " \"\"".repeat(4)
                        + " 0 \"\" 0 \"\" -1 \"\" \"\" \"\" \"\" 0 \"\" \"\" 0 \"\" 0 \"\" \"\" 0 0 -1 0 2048 \""
                        + effective + "\" " + NO_CLUSTER
                        + " 0 \"\" 0 0 \"\" 100 \"\" 0 \"\" 0.0 0.0 0.0 0.0 0.0 0 -1 0 0 " + gpuBlock + " 0 0");
    }

    /** A time of 0 is none. More fields come as pairs of name and value. */
    public static Map<String, String> row(
            int id, String status, long submitted, long started, long finished, String... more) {
        LongFunction<String> time = seconds -> seconds == 0 ? "" : LOCAL.format(Instant.ofEpochSecond(seconds));
        Map<String, String> row = new HashMap<>(Map.of(
                "JOBID",
                "" + id,
                "STAT",
                status,
                "USER",
                "user1",
                "SUBMIT_TIME",
                time.apply(submitted),
                "START_TIME",
                time.apply(started),
                "FINISH_TIME",
                time.apply(finished),
                "EXEC_HOST",
                started == 0 ? "" : "node1",
                "GPU_NUM",
                ""));
        for (int i = 0; i < more.length; i += 2) {
            row.put(more[i], more[i + 1]);
        }
        return row;
    }

    public static String bjobs(List<Map<String, String>> rows) {
        return Json.write(Map.of("COMMAND", "bjobs", "RECORDS", rows));
    }
}
