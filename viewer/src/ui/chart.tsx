import "uplot/dist/uPlot.min.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { cssValue, useTheme } from "../shell/theme";
import { SLACK } from "./drag";
import { clamp, useSize } from "./size";
import { formatTick, tickSteps } from "./ticks";
import { hideTooltip, showTooltip } from "./tooltip";

export interface Series {
  values: ArrayLike<number>;
  /** A variable of theme.css. */
  colour: string;
  shape?: "area" | "steps" | "line" | "bars" | "points";
}

/** The chart is built again when this changes identity, so keep it in useMemo. */
export interface Plot {
  /** Ascending. */
  x: ArrayLike<number>;
  /** A unit of units.ts, or "date" for seconds since 1970, shown in UTC. */
  xUnit: string;
  yUnit: string;
  series: readonly Series[];
  /** The first series is at the bottom. */
  stacked?: boolean;
  /** Draws over the series, in the canvas's own pixels. */
  decorate?(chart: uPlot): void;
}

interface Props {
  label: string;
  plot: Plot;
  /** For the point of x nearest the pointer, and the y and x at the pointer. */
  tooltip?(index: number, y: number, x: number): ComponentChildren;
  onClick?(index: number, y: number, x: number): void;
  /** A drag along x. */
  onRange?(from: number, to: number): void;
}

/** uPlot's table: the least step in seconds, the label, and what it adds when the year, month or day turns. */
const DATE_TICKS = [
  [365 * 86400, "{YYYY}", null, null, null, null, null, null, 1],
  [28 * 86400, "{MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [86400, "{D} {MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [60, "{HH}:{mm}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}", null, null, null, 1],
  [0.001, "{HH}:{mm}:{ss}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}", null, null, null, 1],
];

function axis(unit: string): uPlot.Axis {
  const line = { stroke: cssValue("--border"), width: 1 };
  const look = {
    stroke: cssValue("--muted"),
    font: `11px ${cssValue("--sans")}`,
    grid: line,
    ticks: { ...line, size: 4 },
  };
  if (unit === "date") return { ...look, values: DATE_TICKS };
  return {
    ...look,
    incrs: tickSteps(unit),
    values: (_, ticks) => ticks.map((tick) => formatTick(tick, unit)),
  };
}

function drawn({ colour, shape = "area" }: Series, stacked: boolean): uPlot.Series {
  const stroke = cssValue(colour);
  if (shape === "points") return { stroke, paths: () => null, points: { show: true, size: 5, fill: stroke } };
  const fill = stacked || shape === "bars" ? stroke : `color-mix(in srgb, ${stroke} 22%, transparent)`;
  const paths = { bars: uPlot.paths.bars?.({ size: [0.8, 60] }), steps: uPlot.paths.stepped?.({ align: 1 }) };
  return {
    stroke,
    width: stacked || shape === "bars" ? 0 : 1.25,
    fill: shape === "line" ? undefined : fill,
    points: { show: false },
    ...((shape === "bars" || shape === "steps") && { paths: paths[shape] }),
  };
}

/** Running sums, which are drawn from the top one down so that each covers the foot of the last. */
function stack(series: readonly Series[]): Series[] {
  let below: ArrayLike<number> | undefined;
  return series
    .map((one) => {
      below = Float64Array.from(one.values, (value, index) => value + (below?.[index] ?? 0));
      return { ...one, values: below };
    })
    .reverse();
}

/** A chart over time that fills its parent. */
export function Chart(props: Props) {
  const { plot } = props;
  const frame = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>();
  const latest = useRef(props);
  latest.current = props;
  const size = useSize(frame);
  const theme = useTheme();

  // The colours are read again for each theme.
  useLayoutEffect(() => {
    const target = frame.current as HTMLElement;
    const series = plot.stacked ? stack(plot.series) : plot.series;
    const bars = series.some(({ shape }) => shape === "bars");
    const margin = bars ? (plot.x[1] - plot.x[0] || 1) / 2 : 0;
    const options: uPlot.Options = {
      width: target.clientWidth,
      height: target.clientHeight,
      padding: [14, 24, 0, 4],
      legend: { show: false },
      tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
      // Drags are ours, so uPlot must neither start one nor swallow a click.
      cursor: {
        y: false,
        points: { show: false },
        bind: { mousedown: () => null },
        drag: { click: () => {} },
      },
      scales: {
        x: { time: plot.xUnit === "date", range: (_, low, high) => [low - margin, high + margin] },
        y: { range: (_, low, high) => [Math.min(0, low), high > 0 ? high * 1.05 : 1] },
      },
      axes: [
        {
          ...axis(plot.xUnit),
          size: plot.xUnit === "date" ? 44 : 28,
          space: target.clientWidth < 500 ? 56 : 90,
        },
        { ...axis(plot.yUnit), size: 68 },
      ],
      series: [{}, ...series.map((one) => drawn(one, plot.stacked ?? false))],
      hooks: { draw: [(self) => plot.decorate?.(self)] },
    };
    const data = [plot.x, ...series.map(({ values }) => values)] as uPlot.AlignedData;
    const made = new uPlot(options, data, target);
    listen(made, () => latest.current);
    chart.current = made;
    return () => {
      hideTooltip();
      made.destroy();
    };
  }, [plot, theme]);
  useLayoutEffect(() => {
    if (size.width > 0) chart.current?.setSize(size);
  }, [size]);

  return <div ref={frame} class="chart" role="img" aria-label={props.label} />;
}

/** uPlot's own dragging hears only the mouse. Returns the test of whether the last press was a drag. */
function listenForDrags(chart: uPlot, props: () => Props): () => boolean {
  const { over } = chart;
  let [start, dragged] = [0, false];
  const across = ({ clientX }: PointerEvent) =>
    clamp(clientX - over.getBoundingClientRect().left, 0, over.clientWidth);
  const shade = (from: number, to: number) =>
    chart.setSelect({
      left: Math.min(from, to),
      width: Math.abs(to - from),
      top: 0,
      height: over.clientHeight,
    });
  over.addEventListener("pointerdown", (event) => {
    [start, dragged] = [across(event), false];
    if (event.button === 0 && props().onRange) over.setPointerCapture(event.pointerId);
  });
  over.addEventListener("pointermove", (event) => {
    if (!over.hasPointerCapture(event.pointerId) || !props().onRange) return;
    dragged ||= Math.abs(across(event) - start) > SLACK;
    if (dragged) shade(start, across(event));
  });
  over.addEventListener("pointerup", () => {
    const { left, width } = chart.select;
    if (dragged) props().onRange?.(chart.posToVal(left, "x"), chart.posToVal(left + width, "x"));
  });
  over.addEventListener("lostpointercapture", () => shade(0, 0));
  return () => dragged;
}

function listen(chart: uPlot, props: () => Props): void {
  const pointed = ({ offsetX, offsetY }: MouseEvent) =>
    [chart.posToIdx(offsetX), chart.posToVal(offsetY, "y"), chart.posToVal(offsetX, "x")] as const;
  chart.over.addEventListener("mousemove", (event) => {
    const content = chart.data[0].length > 0 && props().tooltip?.(...pointed(event));
    if (content) showTooltip(event, content);
    else hideTooltip();
  });
  chart.over.addEventListener("mouseleave", hideTooltip);
  const dragged = listenForDrags(chart, props);
  chart.over.addEventListener("click", (event) => dragged() || props().onClick?.(...pointed(event)));
}
