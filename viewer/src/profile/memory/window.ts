import type { Run } from "../model";
import type { Window } from "../queries/stacks";
import { sampleStarts } from "../queries/timeline";

/** The last of the times before the window and the first one after it, and how many are inside. */
function around(times: Float64Array, { from, to }: Window) {
  let [before, after, inside] = [-Infinity, Infinity, 0];
  for (const time of times) {
    if (time < from) before = Math.max(before, time);
    else if (time >= to) after = Math.min(after, time);
    else inside++;
  }
  return { before: Number.isFinite(before) ? before : from, after, inside };
}

/**
 * The heap is not empty between two readings, so a stretch that has too few grows to take in its neighbours: the
 * census on each side, or the sample that it lies in.
 */
export function withReadings(run: Run, window: Window): Window {
  if (run.has("census.time")) {
    const { before, after, inside } = around(run.numbers("census.time"), window);
    return inside >= 2 ? window : { from: before, to: Number.isFinite(after) ? after + 1 : window.to };
  }
  const { before, inside } = around(sampleStarts(run), window);
  return inside === 0 && run.has("sample.heap") ? { from: before, to: window.to } : window;
}
