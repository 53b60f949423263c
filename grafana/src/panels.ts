import * as grafana from "@grafana/schema";
import type * as BarChart from "@grafana/schema/dist/esm/raw/composable/barchart/panelcfg/x/BarChartPanelCfg_types.gen";
import type * as Stat from "@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen";
import type * as Table from "@grafana/schema/dist/esm/raw/composable/table/panelcfg/x/TablePanelCfg_types.gen";
import type * as TimeSeries from "@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen";
import { DATASOURCE, target } from "./sql";

/** A panel with its size, in a grid that is 24 wide. */
export interface Sized {
  panel: grafana.Panel;
  width: number;
  height: number;
}

/** How a column is shown. A bare string is its unit. */
export type Column = string | { unit?: string; link?: string; colours?: grafana.Threshold[]; hidden?: boolean };

interface Common {
  title: string;
  sql: string;
  description?: string;
  width?: number;
  height?: number;
  columns?: Record<string, Column>;
}

const LEGEND = {
  showLegend: true,
  displayMode: grafana.LegendDisplayMode.List,
  placement: "bottom",
  calcs: [],
} satisfies grafana.VizLegendOptions;
const TOOLTIP = {
  mode: grafana.TooltipDisplayMode.Multi,
  sort: grafana.SortOrder.None,
} satisfies grafana.VizTooltipOptions;

/** Green, then orange and red from these values on. */
export function worseFrom(orange: number, red: number): grafana.Threshold[] {
  return [
    { color: "green", value: null },
    { color: "orange", value: orange },
    { color: "red", value: red },
  ];
}

function thresholds(steps: grafana.Threshold[]): grafana.ThresholdsConfig {
  return { mode: grafana.ThresholdsMode.Absolute, steps };
}

function overrides(type: string, columns: Record<string, Column>): grafana.FieldConfigSource["overrides"] {
  return Object.entries(columns).map(([name, given]) => {
    const column = typeof given === "string" ? { unit: given } : given;
    const hiding =
      type === "table"
        ? [
            { id: "custom.hidden", value: true },
            { id: "custom.hideFrom.viz", value: true },
          ]
        : [
            {
              id: "custom.hideFrom",
              value: { viz: true, legend: true, tooltip: false } satisfies grafana.HideSeriesConfig,
            },
          ];
    const colouring =
      type === "table" ? [{ id: "custom.cellOptions", value: { type: grafana.TableCellDisplayMode.ColorText } }] : [];
    return {
      matcher: { id: "byName", options: name },
      properties: [
        ...(column.unit ? [{ id: "unit", value: column.unit }] : []),
        ...(column.link ? [{ id: "links", value: [{ title: "Open", url: column.link }] }] : []),
        ...(column.colours ? [{ id: "thresholds", value: thresholds(column.colours) }, ...colouring] : []),
        ...(column.hidden ? hiding : []),
      ],
    };
  });
}

function sized(
  type: string,
  common: Common,
  options: object,
  defaults: grafana.FieldConfig,
  more: Partial<grafana.Panel> = {},
): Sized {
  return {
    width: common.width ?? 24,
    height: common.height ?? 8,
    panel: {
      type,
      title: common.title,
      description: common.description,
      datasource: DATASOURCE,
      targets: [target(common.sql, type === "timeseries" ? "time_series" : "table")],
      options: { ...options },
      fieldConfig: { defaults: { noValue: "unknown", ...defaults }, overrides: overrides(type, common.columns ?? {}) },
      ...more,
    },
  };
}

/** One row, with a figure in each column. */
export function figures(common: Common): Sized {
  const options: Stat.Options = {
    colorMode: grafana.BigValueColorMode.Value,
    graphMode: grafana.BigValueGraphMode.None,
    justifyMode: grafana.BigValueJustifyMode.Auto,
    textMode: grafana.BigValueTextMode.ValueAndName,
    percentChangeColorMode: grafana.PercentChangeColorMode.Standard,
    orientation: grafana.VizOrientation.Vertical,
    reduceOptions: { calcs: ["last"], values: false },
    showPercentChange: false,
    wideLayout: false,
  };
  return sized("stat", { height: 4, ...common }, options, { thresholds: thresholds([{ color: "text", value: null }]) });
}

export function table(common: Common): Sized {
  const options: Table.Options = { frameIndex: 0, showHeader: true, cellHeight: grafana.TableCellHeight.Sm };
  const custom: Partial<Table.FieldConfig> = { filterable: true };
  return sized("table", common, options, { noValue: "-", custom });
}

/** `time`, then a column for each line, or `metric` and one value. A line breaks where a value is null. */
export function series(common: Common & { unit: string; interval?: string; stacked?: boolean; bars?: boolean }): Sized {
  const options: TimeSeries.Options = { legend: LEGEND, tooltip: TOOLTIP };
  const custom: TimeSeries.FieldConfig = {
    drawStyle: common.bars ? grafana.GraphDrawStyle.Bars : grafana.GraphDrawStyle.Line,
    lineInterpolation: grafana.LineInterpolation.StepAfter,
    showPoints: grafana.VisibilityMode.Auto,
    fillOpacity: common.stacked ? 60 : 5,
    spanNulls: false,
    stacking: { mode: common.stacked ? grafana.StackingMode.Normal : grafana.StackingMode.None, group: "A" },
  };
  const color = { mode: grafana.FieldColorModeId.PaletteClassic };
  return sized(
    "timeseries",
    { width: 12, ...common },
    options,
    { unit: common.unit, min: 0, color, custom: { ...custom } },
    { interval: common.interval, maxDataPoints: 400 },
  );
}

/** A name, then a column for each bar. A hidden column shows only on hover. */
export function bars(common: Common & { unit: string; colours?: grafana.Threshold[]; repeat?: string }): Sized {
  const options: BarChart.Options = {
    legend: { ...LEGEND, showLegend: !common.colours },
    tooltip: TOOLTIP,
    orientation: grafana.VizOrientation.Horizontal,
    showValue: grafana.VisibilityMode.Auto,
    stacking: common.colours ? grafana.StackingMode.None : grafana.StackingMode.Normal,
    barWidth: 0.9,
    groupWidth: 0.9,
    fullHighlight: true,
    xTickLabelMaxLength: 40,
    xTickLabelRotation: 0,
  };
  const defaults: grafana.FieldConfig = common.colours
    ? { color: { mode: grafana.FieldColorModeId.Thresholds }, thresholds: thresholds(common.colours) }
    : { color: { mode: grafana.FieldColorModeId.PaletteClassic } };
  const repeating = common.repeat ? ({ repeat: common.repeat, repeatDirection: "h", maxPerRow: 6 } as const) : {};
  return sized("barchart", { width: 12, ...common }, options, { unit: common.unit, min: 0, ...defaults }, repeating);
}
