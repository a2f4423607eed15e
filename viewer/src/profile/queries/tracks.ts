// The twin of src/profile/tracks.h.
import { type Metric, NONE, type Run } from "../model";
import { cached } from "./cached";
import { destinationOf, type Stacks } from "./stacks";
import { forEachTrackCost } from "./timeline";

/** The marks of the tracks in a list such as "0,3"; undefined if it leaves none or all. */
export function tracksListed(run: Run, list = ""): Uint8Array | undefined {
  const listed = new Set(list.split(","));
  const marks = Uint8Array.from(run.header.tracks, (_, track) => Number(listed.has(String(track))));
  return marks.includes(0) && marks.includes(1) ? marks : undefined;
}

/** The cost of every track, kept or not, after the window and the filters. Undefined if that is unknown. */
export const trackTotals = cached((stacks: Stacks, metric: Metric): ArrayLike<number> | undefined => {
  if (stacks.whole && metric.stated.trackTotals.length > 0) return metric.stated.trackTotals;
  if (metric.adding === "peak") return undefined;
  const totals = new Float64Array(Math.max(1, stacks.run.header.tracks.length));
  forEachTrackCost(stacks, metric, (track, node, value) => {
    if (destinationOf(stacks, node) !== NONE) totals[track] += value;
  });
  return totals;
});
