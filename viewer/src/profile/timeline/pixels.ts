// What falls into each column of pixels, so that drawing is bounded by the screen and not by the run.
import type { Span } from "../../flame/layout";
import { firstWhere } from "../../ui/bisect";
import { NONE, type Run } from "../model";
import { cached } from "../queries/cached";
import { destinationOf, functionOf, type Stacks } from "../queries/stacks";
import { sampleEnds, sampleNodes, sampleStarts } from "../queries/timeline";
import { ACTIVITIES } from "./held_bar";
import { type Counter, countersOf, MOST_FRAMES, samplesByTrack } from "./rows";

/** Microseconds. */
export const timelineEnd = cached((run: Run): number =>
  run.header.held
    ? run.header.held.wall_seconds * 1e6
    : Math.max(
        sampleEnds(run).reduce((most, end) => Math.max(most, end), 1),
        ...countersOf(run).map(({ times }) => times[times.length - 1]),
      ),
);

const activities = cached((run: Run) => run.indexes("node.activity"));

/** For each of a track's samples, the latest end so far. Samples may overlap, and this never falls. */
const reaches = cached((run: Run, track: number): Float64Array => {
  const ends = sampleEnds(run);
  let most = 0;
  return Float64Array.from(samplesByTrack(run)[track], (sample) => {
    most = Math.max(most, ends[sample]);
    return most;
  });
});

export interface TrackPixels {
  /** For each activity, the part of each pixel that it fills. */
  shares: Float32Array[];
  /** The sample that fills most of each pixel, or NONE. */
  samples: Int32Array;
}

export function trackPixels(stacks: Stacks, track: number, { from, to }: Span, width: number): TrackPixels {
  const { run } = stacks;
  const [list, reach, activity] = [samplesByTrack(run)[track], reaches(run, track), activities(run)];
  const [starts, ends, nodes] = [sampleStarts(run), sampleEnds(run), sampleNodes(run)];
  const shares = ACTIVITIES.map(() => new Float32Array(width));
  const [samples, largest] = [new Int32Array(width).fill(NONE), new Float32Array(width)];
  const scale = width / (to - from);
  for (let at = firstWhere(list.length, (index) => reach[index] > from); at < list.length; at++) {
    const sample = list[at];
    if (starts[sample] >= to) break;
    if (destinationOf(stacks, nodes[sample]) === NONE) continue;
    const left = Math.max(0, (starts[sample] - from) * scale);
    const right = Math.min(width, (ends[sample] - from) * scale);
    const filled = shares[activity[nodes[sample]] ?? 0];
    for (let x = Math.floor(left); x < right; x++) {
      const part = Math.min(x + 1, right) - Math.max(x, left);
      filled[x] += part;
      if (part <= largest[x]) continue;
      largest[x] = part;
      samples[x] = sample;
    }
  }
  return { shares, samples };
}

/** A stack's nodes, outermost first. */
export function pathOf(stacks: Stacks, sample: number): number[] {
  const path: number[] = [];
  for (
    let node = destinationOf(stacks, sampleNodes(stacks.run)[sample]);
    node > 0;
    node = stacks.parent[node]
  )
    path.push(node);
  return path.reverse();
}

export interface Block {
  node: number;
  depth: number;
  left: number;
  right: number;
}

/** The flame chart of some pixels. A call goes on for as long as it and its callers stay the same. */
export function blocksOf(stacks: Stacks, samples: Int32Array): Block[] {
  const blocks: Block[] = [];
  const nodes = sampleNodes(stacks.run);
  const same = (a: number, b: number) =>
    a === b || (functionOf(stacks, a) !== NONE && functionOf(stacks, a) === functionOf(stacks, b));
  const open: Block[] = [];
  let path: number[] = [];
  for (let x = 0; x < samples.length; x++) {
    if (nodes[samples[x]] !== nodes[samples[x - 1]])
      path = samples[x] === NONE ? [] : pathOf(stacks, samples[x]).slice(0, MOST_FRAMES);
    let depth = 0;
    for (; depth < Math.min(open.length, path.length) && same(open[depth].node, path[depth]); depth++)
      open[depth].right = x + 1;
    for (open.length = depth; depth < path.length; depth++) {
      open.push({ node: path[depth], depth, left: x, right: x + 1 });
      blocks.push(open[depth]);
    }
  }
  return blocks;
}

/** A counter's mean in each pixel, or for bytes its peak; NaN where it is unknown. */
export function counterPixels(
  { times, values, unit }: Counter,
  { from, to }: Span,
  width: number,
): Float64Array {
  const [sums, known, peaks] = Array.from({ length: 3 }, () => new Float64Array(width));
  const scale = width / (to - from);
  const first = Math.max(0, firstWhere(times.length, (index) => times[index] > from) - 1);
  for (let reading = first; times[reading] < to; reading++) {
    if (Number.isNaN(values[reading])) continue;
    const left = Math.max(0, (times[reading] - from) * scale);
    const right = Math.min(width, ((times[reading + 1] ?? to) - from) * scale);
    for (let x = Math.floor(left); x < right; x++) {
      const part = Math.min(x + 1, right) - Math.max(x, left);
      sums[x] += part * values[reading];
      known[x] += part;
      peaks[x] = Math.max(peaks[x], values[reading]);
    }
  }
  return sums.map((sum, x) => (unit === "bytes" && known[x] > 0 ? peaks[x] : sum / known[x]));
}
