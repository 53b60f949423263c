import { CLUSTER, HOST_LINK, dashboard } from "./dashboard";
import { figures, series, table, worseFrom } from "./panels";
import { statements } from "./sql";

const sql = statements("pipeline");
const NONE_IS_WELL = { unit: "none", colours: worseFrom(1, 10) };
const AGE = { unit: "s", colours: worseFrom(60, 300) };

export default dashboard({
  name: "pipeline",
  title: "Pipeline",
  range: "24h",
  refresh: "1m",
  variables: [CLUSTER],
  panels: [
    figures({
      title: "Now",
      sql: sql("now"),
      columns: {
        Collectors: "none",
        Silent: NONE_IS_WELL,
        Paused: "none",
        "Bridge lag": AGE,
        "Dead letters in this range": NONE_IS_WELL,
        "Mail waiting": "none",
      },
    }),
    table({ title: "Bridges", sql: sql("bridges"), width: 8, height: 7, columns: { Lag: AGE } }),
    table({
      title: "Consumers",
      sql: sql("consumers"),
      description: "The store measures both. An old measurement means that it has stopped.",
      width: 16,
      height: 7,
      columns: { "Records behind": "short", "Measured ago": AGE },
    }),
    series({ title: "Coverage of the runs that ended", sql: sql("coverage"), unit: "percentunit", interval: "1h" }),
    table({
      title: "Collectors that need a look",
      sql: sql("collectors"),
      description: "Silent, paused, without their driver, with a clock that is off, or dropping samples.",
      width: 12,
      columns: { ...HOST_LINK, "Heard ago": AGE, "Clock correction": "ms", Dropped: "none" },
    }),
    table({ title: "Dead letters", sql: sql("dead-letters"), columns: { Partition: "none", Offset: "none" } }),
  ],
});
