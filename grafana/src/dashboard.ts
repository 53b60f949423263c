import * as grafana from "@grafana/schema";
import type { Sized } from "./panels";
import { DATASOURCE, statements } from "./sql";

const TAG = "jobmeter";

/** From a row with the hidden columns run, from and to, to that run's dashboard. */
export const JOB_LINK = {
  Job: {
    link: "/d/jobmeter-job?var-job=${__data.fields.Job:percentencode}&var-run=${__data.fields.run:percentencode}&from=${__data.fields.from:raw}&to=${__data.fields.to:raw}",
  },
  run: { hidden: true },
  from: { hidden: true },
  to: { hidden: true },
};

export const HOST_LINK = {
  Host: { link: "/d/jobmeter-racks?var-host=${__value.raw:percentencode}&${__url_time_range}" },
};

export function choice(name: string, label: string, query: string, many = false): grafana.VariableModel {
  return {
    name,
    label,
    type: "query",
    datasource: DATASOURCE,
    query,
    refresh: grafana.VariableRefresh.onDashboardLoad,
    multi: many,
    includeAll: many,
    current: many ? { text: "All", value: "$__all" } : undefined,
  };
}

export const CLUSTER = choice("cluster", "Cluster", statements("cluster")("clusters"), true);

interface Described {
  name: string;
  title: string;
  range: string;
  refresh?: string;
  variables: grafana.VariableModel[];
  annotations?: grafana.AnnotationQuery[];
  panels: Sized[];
}

/** The panels flow from left to right, and then down. */
export function dashboard(described: Described): grafana.Dashboard {
  let [x, y, rowHeight] = [0, 0, 0];
  const panels = described.panels.map(({ panel, width, height }, place) => {
    if (x + width > 24) {
      [x, y, rowHeight] = [0, y + rowHeight, 0];
    }
    const gridPos = { x, y, w: width, h: height };
    [x, rowHeight] = [x + width, Math.max(rowHeight, height)];
    return { id: place + 1, gridPos, ...panel };
  });
  return {
    uid: `${TAG}-${described.name}`,
    title: described.title,
    tags: [TAG],
    schemaVersion: 39,
    graphTooltip: grafana.DashboardCursorSync.Crosshair,
    time: { from: `now-${described.range}`, to: "now" },
    refresh: described.refresh,
    links: [
      {
        type: "dashboards",
        title: TAG,
        tags: [TAG],
        asDropdown: false,
        icon: "external link",
        includeVars: false,
        keepTime: false,
        targetBlank: false,
        tooltip: "",
      },
    ],
    templating: { list: described.variables },
    annotations: { list: described.annotations ?? [] },
    panels,
  };
}
