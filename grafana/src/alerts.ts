import { DATASOURCE, statements, target } from "./sql";

const sql = statements("alerts");

/** Each row of its statement is an alert: the texts are its labels, and the one number is above zero. */
function rule(name: string, title: string, pending: string, summary: string) {
  const relativeTimeRange = { from: 600, to: 0 };
  const aboveZero = {
    refId: "B",
    type: "threshold",
    expression: "A",
    conditions: [{ evaluator: { type: "gt", params: [0] } }],
  };
  return {
    uid: `jobmeter-${name}`,
    title,
    condition: "B",
    data: [
      { refId: "A", datasourceUid: DATASOURCE.uid, relativeTimeRange, model: target(sql(name), "table") },
      { refId: "B", datasourceUid: "__expr__", relativeTimeRange, model: aboveZero },
    ],
    for: pending,
    noDataState: "OK",
    execErrState: "Error",
    annotations: { summary },
  };
}

export default {
  apiVersion: 1,
  groups: [
    {
      orgId: 1,
      name: "jobmeter",
      folder: "jobmeter",
      interval: "1m",
      rules: [
        rule("idle-gpus", "Held GPUs are idle", "30m", "A running job leaves its GPUs idle."),
        rule("gpu-errors", "Uncorrected ECC or XID errors", "0s", "A GPU had an error in the last hour."),
        rule("overheating", "A GPU is overheating", "5m", "A GPU is at 87 degrees or more, or is being slowed."),
        rule(
          "silent-node",
          "A node is silent",
          "5m",
          "A collector has not been heard from. A paused one is not silent.",
        ),
        rule(
          "stalled-pipeline",
          "The pipeline has stalled",
          "5m",
          "A bridge, the accounting or the store is not moving.",
        ),
      ],
    },
  ],
};
