// What lies under the pointer.
import type { ComponentChildren } from "preact";
import { AXIS, ROW } from "../../flame/metrics";
import { Figures } from "../../ui/tooltip";
import { capitalised, formatQuantity, formatShare } from "../../ui/units";
import { NONE } from "../model";
import { rangeName } from "../names";
import { rangeOf } from "../queries/stacks";
import { ACTIVITIES } from "./held_bar";
import { nodeName, type Scene } from "./paint";
import { counterPixels, pathOf, trackPixels } from "./pixels";
import { TRACK } from "./rows";

export interface Pointed {
  tooltip: ComponentChildren;
  node?: number;
}

const NEAR_PIXELS = 4;

export function pointedAt(
  { stacks, rows, span, width, scrollTop }: Scene,
  x: number,
  y: number,
): Pointed | undefined {
  const { run } = stacks;
  const down = y - AXIS + scrollTop;
  const row = rows.find(({ top, height }) => y >= AXIS && down >= top && down < top + height);
  const step = (span.to - span.from) / width;
  const pixel = { from: span.from + Math.floor(x) * step, to: span.from + (Math.floor(x) + 1) * step };
  const when = ["At", formatQuantity(pixel.from, "microseconds")] as const;
  if (row?.kind === "counter") {
    const figures = [row.counter, row.counter.room ?? []].flat().map((counter) => {
      const [value] = counterPixels(counter, pixel, 1);
      const rounded = Math.round(value * 100) / 100;
      return [
        capitalised(counter.name),
        Number.isNaN(value) ? "unknown" : formatQuantity(rounded, counter.unit),
      ] as const;
    });
    return { tooltip: <Figures rows={[...figures, when]} /> };
  }
  if (row?.kind === "markers") {
    const marker = run.header.markers.find(({ time }) => Math.abs(time - pixel.from) < NEAR_PIXELS * step);
    return (
      marker && { tooltip: <Figures rows={[[marker.text, formatQuantity(marker.time, "microseconds")]]} /> }
    );
  }
  if (row?.kind !== "track") return undefined;

  const { shares, samples } = trackPixels(stacks, row.track, pixel, 1);
  if (samples[0] === NONE) return undefined;
  const path = pathOf(stacks, samples[0]);
  const depth = down - row.top < TRACK ? path.length - 1 : Math.floor((down - row.top - TRACK) / ROW);
  const node = path[depth];
  if (node === undefined) return undefined;
  const range = path
    .slice(0, depth + 1)
    .map((each) => rangeOf(stacks, each))
    .filter((each) => each !== NONE)
    .pop();
  const details =
    depth === path.length - 1 ? run.header.details[run.indexes("sample.detail")[samples[0]]] : {};
  const busy = ACTIVITIES.map(
    (activity, index) =>
      shares[index][0] > 0 &&
      ([capitalised(activity), formatShare(Math.min(1, shares[index][0]), 1)] as const),
  );
  const tooltip = (
    <>
      <b>{nodeName(stacks, node)}</b>
      <Figures
        rows={[
          range !== undefined && ["Line", rangeName(run, range)],
          depth > 0 && ["Called by", nodeName(stacks, path[depth - 1])],
          ...Object.entries(details ?? {}).map(([key, value]) => [capitalised(key), String(value)] as const),
          ...busy,
          when,
        ]}
      />
    </>
  );
  return { tooltip, node };
}
