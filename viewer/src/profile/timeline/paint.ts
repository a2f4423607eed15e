import type { Span } from "../../flame/layout";
import { AXIS, ROW } from "../../flame/metrics";
import { clearedContext, fitted, paintAxis } from "../../flame/paint";
import { cssValue, type Theme } from "../../shell/theme";
import { FRAME_INK, functionColours, plainColour } from "../colours";
import { NONE } from "../model";
import { functionName, rangeName } from "../names";
import { functionOf, rangeOf, type Stacks } from "../queries/stacks";
import { ACTIVITIES, ACTIVITY_COLOURS } from "./held_bar";
import { blocksOf, counterPixels, trackPixels } from "./pixels";
import { type Counter, type Row, TRACK } from "./rows";

export interface Scene {
  stacks: Stacks;
  /** Those in sight. */
  rows: Row[];
  span: Span;
  /** The stretch that is chosen, or being dragged over. */
  window?: Span;
  /** The frames that the search finds, while there is one. */
  matches?: Uint8Array;
  selectedFunction: number;
  width: number;
  height: number;
  scrollTop: number;
  theme: Theme;
}

const COUNTER_COLOURS: Record<string, string | undefined> = {
  busy_cores: "--series-2",
  queued_threads: "--series-3",
  memory: "--series-10",
  gpu_use: "--series-4",
  gpu_memory: "--series-10",
};

export function nodeName(stacks: Stacks, node: number): string {
  const fn = functionOf(stacks, node);
  return fn === NONE ? rangeName(stacks.run, rangeOf(stacks, node)) : functionName(stacks.run, fn);
}

export function paintTimeline(canvas: HTMLCanvasElement, scene: Scene): void {
  const { width, height, span, window } = scene;
  const context = clearedContext(canvas, width, height);
  const xOf = (time: number) => ((time - span.from) / (span.to - span.from)) * width;
  for (const row of scene.rows) {
    const top = AXIS + row.top - scene.scrollTop;
    context.fillStyle = cssValue(row.kind === "group" ? "--panel" : "--border");
    if (row.kind === "group") context.fillRect(0, top, width, row.height);
    else context.fillRect(0, top + row.height - 1, width, 1);
    if (row.kind === "counter")
      paintCounter(context, scene, row.counter, top + row.height - 1, row.height - 5);
    if (row.kind === "markers") paintMarkers(context, scene, xOf, top, row.height);
    if (row.kind === "track") paintTrack(context, scene, row.track, row.frames, top);
  }
  if (window) {
    const [left, right] = [Math.max(-1, xOf(window.from)), Math.min(width + 1, xOf(window.to))];
    context.fillStyle = cssValue("--background");
    context.globalAlpha = 0.65;
    context.fillRect(0, AXIS, left, height);
    context.fillRect(right, AXIS, width - right, height);
    context.globalAlpha = 1;
    context.fillStyle = cssValue("--accent");
    for (const x of [left, right]) context.fillRect(Math.round(x), AXIS, 1, height);
  }
  paintAxis(context, span, width, "microseconds");
}

/** Fills between two heights above the baseline, in one shape for each run of equal pixels. */
function fillBand(
  context: CanvasRenderingContext2D,
  baseline: number,
  low: Uint8Array,
  high: Uint8Array,
): void {
  // Edges between the screen's own pixels would show as seams.
  const snap = (x: number) => Math.round(x * devicePixelRatio) / devicePixelRatio;
  for (let left = 0, x = 1; x <= high.length; x++) {
    if (high[x] === high[left] && low[x] === low[left]) continue;
    if (high[left] > low[left])
      context.fillRect(snap(left), baseline - high[left], snap(x) - snap(left), high[left] - low[left]);
    left = x;
  }
}

/** In whole pixels, and at least one for anything at all. */
function heightsOf(values: Float32Array | Float64Array, full: number, room: number): Uint8Array {
  const heights = new Uint8Array(values.length);
  for (let x = 0; x < heights.length; x++)
    if (values[x] > 0) heights[x] = Math.max(1, Math.round(Math.min(1, values[x] / full) * room));
  return heights;
}

function paintCounter(
  context: CanvasRenderingContext2D,
  { span, width }: Scene,
  counter: Counter,
  baseline: number,
  room: number,
): void {
  const fill = (of: Counter, colour: string) => {
    context.fillStyle = cssValue(colour);
    fillBand(
      context,
      baseline,
      new Uint8Array(width),
      heightsOf(counterPixels(of, span, width), counter.full, room),
    );
  };
  if (counter.room) fill(counter.room, ACTIVITY_COLOURS.idle);
  fill(counter, COUNTER_COLOURS[counter.level] ?? "--series-other");
}

function paintMarkers(
  context: CanvasRenderingContext2D,
  { stacks, width }: Scene,
  xOf: (time: number) => number,
  top: number,
  height: number,
): void {
  const shown = stacks.run.header.markers
    .map(({ time, text }) => ({ x: Math.round(xOf(time)), text }))
    .filter(({ x }) => x >= 0 && x <= width);
  context.fillStyle = cssValue("--text");
  shown.forEach(({ x, text }, index) => {
    context.fillRect(x, top + 3, 1, height - 4);
    const room = (shown[index + 1]?.x ?? width) - x - 8;
    if (room > 20) context.fillText(fitted(context, text, room), x + 4, top + height / 2);
  });
}

function paintTrack(
  context: CanvasRenderingContext2D,
  scene: Scene,
  track: number,
  frames: number,
  top: number,
): void {
  const { stacks, span, width, theme, matches } = scene;
  const { shares, samples } = trackPixels(stacks, track, span, width);
  const faded = stacks.tracks && !stacks.tracks[track] ? 0.3 : 1;
  context.globalAlpha = faded;
  const sums = new Float32Array(width);
  let low: Uint8Array = new Uint8Array(width);
  ACTIVITIES.forEach((activity, index) => {
    for (let x = 0; x < width; x++) sums[x] += shares[index][x];
    const high = heightsOf(sums, 1, TRACK - 5);
    context.fillStyle = cssValue(ACTIVITY_COLOURS[activity]);
    fillBand(context, top + TRACK - 2, low, high);
    low = high;
  });

  const colourOf = functionColours(stacks.run, theme);
  for (const { node, depth, left, right } of frames > 0 ? blocksOf(stacks, samples) : []) {
    const [fn, y] = [functionOf(stacks, node), top + TRACK - 1 + depth * ROW];
    const inner = right - left - (right - left > 3 ? 1 : 0);
    context.globalAlpha = matches && !matches[stacks.frame[node]] ? 0.25 : faded;
    context.fillStyle = fn === NONE ? plainColour(theme) : colourOf(fn);
    context.fillRect(left, y, inner, ROW - 1);
    if (fn !== NONE && fn === scene.selectedFunction) {
      context.fillStyle = cssValue("--text");
      context.fillRect(left, y + ROW - 3, inner, 2);
    }
    context.fillStyle = fn === NONE ? cssValue("--text") : FRAME_INK;
    if (inner > 24)
      context.fillText(fitted(context, nodeName(stacks, node), inner - 8), left + 4, y + ROW / 2);
  }
  context.globalAlpha = 1;
}
