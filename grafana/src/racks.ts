import { CLUSTER, HOST_LINK, JOB_LINK, choice, dashboard } from "./dashboard";
import { bars, series, table, worseFrom } from "./panels";
import { statements } from "./sql";

const sql = statements("racks");
const HEAT = worseFrom(80, 87);
const ON_HOVER = { unit: "none", hidden: true };

function ofHost(title: string, unit: string, column: string) {
  return series({
    title: `${title} on $host`,
    unit,
    interval: "10s",
    width: 8,
    sql: sql("host").replace("@column", column),
  });
}

export default dashboard({
  name: "racks",
  title: "Racks and hosts",
  range: "1h",
  refresh: "1m",
  variables: [CLUSTER, choice("rack", "Rack", sql("racks"), true), choice("host", "Host", sql("hosts"))],
  panels: [
    bars({
      title: "Rack $rack",
      sql: sql("rack"),
      description: "Each host's hottest GPU. Hover for its errors.",
      unit: "celsius",
      colours: HEAT,
      repeat: "rack",
      width: 24,
      height: 10,
      columns: { "ECC corrected": ON_HOVER, "ECC uncorrected": ON_HOVER, "GPUs not well": ON_HOVER },
    }),
    table({
      title: "Hosts and their GPUs",
      sql: sql("gpus"),
      height: 14,
      columns: {
        ...HOST_LINK,
        ...JOB_LINK,
        GPU: "none",
        Temperature: { unit: "celsius", colours: HEAT },
        Power: "watt",
        Use: "percent",
        "ECC corrected": "none",
        "ECC uncorrected": { unit: "none", colours: worseFrom(1, 1) },
      },
    }),
    ofHost("Temperature", "celsius", "temperature_celsius"),
    ofHost("Power", "watt", "power_watts"),
    ofHost("GPU use", "percent", "utilization"),
    table({
      title: "XID events, uncorrected ECC errors and lost GPUs in the last 30 days",
      sql: sql("incidents"),
      columns: { ...HOST_LINK, "Code or count": "none" },
    }),
  ],
});
