import { CLUSTER, JOB_LINK, dashboard } from "./dashboard";
import { figures, series, table } from "./panels";
import { statements } from "./sql";

const sql = statements("cluster");

export default dashboard({
  name: "cluster",
  title: "Cluster",
  range: "24h",
  refresh: "1m",
  variables: [CLUSTER],
  panels: [
    figures({
      title: "Now",
      sql: sql("now"),
      description: "A held GPU is busy from 1 % of utilization on.",
      columns: { GPUs: "none", Held: "none", "Held and busy": "none", "Held and idle": "none", Power: "watt" },
    }),
    series({
      title: "GPUs",
      sql: sql("gpus"),
      description: "Means of each quarter of an hour. Busy is the time with a kernel running.",
      unit: "none",
      interval: "15m",
      stacked: true,
    }),
    series({ title: "Power of the GPU boards", sql: sql("power"), unit: "watt", interval: "15m", stacked: true }),
    figures({
      title: "Energy ledger",
      sql: sql("ledger"),
      description: "The four accounts add up to the boards' total.",
      columns: {
        Runs: "kwatth",
        Unallocated: "kwatth",
        "Outside any job": "kwatth",
        "Not attributable": "kwatth",
        "Boards' total": "kwatth",
        Difference: "joule",
      },
    }),
    table({
      title: "Running jobs with the most idle GPU-hours",
      sql: sql("worst"),
      height: 12,
      columns: {
        ...JOB_LINK,
        "Run time": "dthms",
        GPUs: "none",
        "GPU use": "percent",
        "Idle GPU-hours": "suffix: h",
        CPU: "percentunit",
      },
    }),
  ],
});
