import { CLUSTER, JOB_LINK, dashboard } from "./dashboard";
import { figures, series, table } from "./panels";
import { statements } from "./sql";

const sql = statements("users");
const FINISHED = "Finished runs, split by their time at the range's edges. For invoices, use jobmeter usage.";
const AMOUNTS = {
  "GPU-hours": "suffix: h",
  "Idle GPU-hours": "suffix: h",
  Energy: "kwatth",
  Cost: "locale",
  CO2: "masskg",
};

function by(title: string, column: string) {
  return table({
    title: `By ${title.toLowerCase()}`,
    sql: sql("by").replace("@column", `"${column}" AS "${title}"`),
    description: FINISHED,
    width: 12,
    height: 12,
    columns: { ...AMOUNTS, Idle: "percentunit" },
  });
}

export default dashboard({
  name: "users",
  title: "Users and projects",
  range: "7d",
  variables: [
    CLUSTER,
    ...["User", "Project"].map((label) => ({
      name: label.toLowerCase(),
      label,
      type: "textbox" as const,
      query: "",
      current: { text: "", value: "" },
    })),
  ],
  panels: [
    figures({ title: "In this range", sql: sql("total"), description: FINISHED, columns: AMOUNTS }),
    series({
      title: "GPU-hours, by when runs ended",
      sql: sql("hours"),
      unit: "suffix: h",
      interval: "1d",
      stacked: true,
      bars: true,
    }),
    series({
      title: "Energy of the ten largest projects, by when runs ended",
      sql: sql("energy"),
      unit: "kwatth",
      interval: "1d",
      stacked: true,
      bars: true,
    }),
    by("User", "user"),
    by("Project", "project"),
    table({
      title: "Finished runs with the most idle GPU-hours",
      sql: sql("worst"),
      height: 12,
      columns: { ...JOB_LINK, "GPU-hours": "suffix: h", "Idle GPU-hours": "suffix: h" },
    }),
  ].map((sized) => {
    sized.panel.targets?.forEach(
      (query) => (query.rawSql = String(query.rawSql).replaceAll("@chosen", () => sql("chosen"))),
    );
    return sized;
  }),
});
