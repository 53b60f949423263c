import type * as grafana from "@grafana/schema";
import { HOST_LINK, JOB_LINK, choice, dashboard } from "./dashboard";
import { figures, series, table } from "./panels";
import { DATASOURCE, statements, target } from "./sql";

const sql = statements("job");

const decisions: grafana.AnnotationQuery = {
  name: "Scheduling decisions",
  datasource: DATASOURCE,
  enable: true,
  iconColor: "purple",
  target: target(sql("decisions"), "table"),
};

/** A finished run has its own charts. A live one is drawn from the samples. */
function timeline(title: string, unit: string, metric: string, live: string, value: string) {
  return series({
    title,
    unit,
    interval: "10s",
    sql: sql("timeline")
      .replace("@metric", metric)
      .replace("@live", () => sql(live).replace("@value", value)),
  });
}

export default dashboard({
  name: "job",
  title: "Job",
  range: "6h",
  variables: [
    { name: "job", label: "Job id", type: "textbox", query: "", current: { text: "", value: "" } },
    choice("run", "Run", sql("runs")),
  ],
  annotations: [decisions],
  panels: [
    table({
      title: "Run",
      sql: sql("run"),
      description: "The job's link sets the time range to the run's.",
      height: 4,
      columns: { ...JOB_LINK, Waited: "dthms", Ran: "dthms", Cores: "none", GPUs: "none" },
    }),
    figures({
      title: "Report",
      sql: sql("report"),
      columns: {
        "GPU use": "percent",
        "GPU-hours": "suffix: h",
        "Idle GPU-hours": "suffix: h",
        "GPU energy": "kwatth",
        "CPU efficiency": "percentunit",
        "Memory peak": "bytes",
        "Memory requested": "bytes",
        Coverage: "percentunit",
      },
    }),
    table({ title: "Findings", sql: sql("findings"), height: 6 }),
    timeline("GPU use", "percent", "gpu_utilization", "live-gpus", "utilization"),
    timeline("GPU power", "watt", "gpu_power_watts", "live-gpus", "power_watts"),
    timeline("GPU memory", "bytes", "gpu_memory_bytes", "live-gpus", "memory_used_bytes"),
    timeline("Busy cores", "none", "cpu_cores", "live-hosts", "cores"),
    timeline("Memory", "bytes", "memory_bytes", "live-hosts", "memory_peak_bytes"),
    table({
      title: "Hosts",
      sql: sql("hosts"),
      width: 12,
      columns: {
        ...HOST_LINK,
        Cores: "none",
        "CPU time": "dthms",
        "CPU wait": "dthms",
        "Memory peak": "bytes",
        Coverage: "percentunit",
      },
    }),
    table({
      title: "GPUs",
      sql: sql("gpus"),
      columns: { Use: "percent", SMs: "percent", "Memory peak": "bytes", Energy: "kwatth", Hottest: "celsius" },
    }),
  ],
});
