import { CLUSTER, JOB_LINK, dashboard } from "./dashboard";
import { bars, series, table } from "./panels";
import { statements } from "./sql";

const sql = statements("scheduling");

export default dashboard({
  name: "scheduling",
  title: "Scheduling",
  range: "24h",
  variables: [CLUSTER],
  panels: [
    series({ title: "Mean wait of the jobs that started, by queue", sql: sql("waits"), unit: "dthms", interval: "1h" }),
    series({
      title: "GPUs waited for, against those free or held idle",
      sql: sql("demand"),
      description: "Means of each quarter of an hour.",
      unit: "none",
      interval: "15m",
    }),
    bars({
      title: "Time waited, by queue and reason",
      sql: sql("reasons"),
      description: "All jobs' waits added up, from the changes of reason in this range.",
      unit: "h",
      height: 10,
    }),
    table({
      title: "Queues",
      sql: sql("queues"),
      width: 12,
      height: 10,
      columns: { Started: "none", "Median wait": "dthms", "95th percentile": "dthms", Longest: "dthms" },
    }),
    table({
      title: "Waiting now",
      sql: sql("pending"),
      height: 10,
      columns: { ...JOB_LINK, Waited: "dthms", GPUs: "none" },
    }),
  ],
});
