import { type Metric, NONE, type Run } from "../model";
import { cached } from "./cached";

/** A stretch of a run's time, in microseconds. */
export interface Window {
  from: number;
  to: number;
}

/**
 * A run's stacks, or what a filter leaves of them, as a tree in pre-order: node 0 is the empty stack, and
 * the subtree of a node runs from it up to its `end`.
 */
export interface Stacks {
  run: Run;
  size: number;
  depth: Int32Array;
  parent: Int32Array;
  end: Int32Array;
  frame: Int32Array;
  /** Those that can be known of these stacks. */
  metrics: Metric[];
  /** Whether the figures that the file states still hold. */
  whole: boolean;
  window?: Window;
  /** For each track, 1 if it is kept. Absent if all are. */
  tracks?: Uint8Array;
  /** For each node of the run, the node here that has its own cost, or NONE. Absent if they are the same. */
  destinations?: Int32Array;
  /** For each node. */
  self(metric: Metric): Float64Array;
  statedTotals(metric: Metric): Float64Array | undefined;
}

/** The parents and ends of a tree, from its depths in pre-order. */
export function linked(depth: Int32Array): Pick<Stacks, "size" | "depth" | "parent" | "end"> {
  const size = depth.length;
  const parent = new Int32Array(size).fill(NONE);
  const end = new Int32Array(size).fill(size);
  for (let node = 1; node < size; node++) {
    let above = node - 1;
    for (; depth[above] >= depth[node]; above = parent[above]) end[above] = node;
    parent[node] = above;
  }
  return { size, depth, parent, end };
}

export const allStacks = cached(
  (run: Run): Stacks => ({
    run,
    ...linked(run.indexes("node.depth")),
    frame: run.indexes("node.frame"),
    metrics: run.metrics,
    whole: true,
    self: ({ index }) => run.numbers(`self.${index}`),
    statedTotals: ({ index }) => (run.has(`total.${index}`) ? run.numbers(`total.${index}`) : undefined),
  }),
);

export const destinationOf = ({ destinations }: Stacks, runNode: number): number =>
  destinations ? destinations[runNode] : runNode;

export const functionOf = ({ run, frame }: Stacks, node: number): number =>
  node > 0 ? run.frames.function[frame[node]] : NONE;

export const rangeOf = ({ run, frame }: Stacks, node: number): number =>
  node > 0 ? run.frames.range[frame[node]] : NONE;

export const maxDepth = cached(({ depth }: Stacks) => {
  let deepest = 0;
  for (let node = 0; node < depth.length; node++) if (depth[node] > deepest) deepest = depth[node];
  return deepest;
});

/** For each node, its cost with that of its descendants, whatever the metric's way of adding. */
export const subtreeSums = cached((stacks: Stacks, metric: Metric): Float64Array => {
  const stated = stacks.statedTotals(metric);
  if (stated) return stated;
  const { parent } = stacks;
  const sums = stacks.self(metric).slice();
  for (let node = stacks.size - 1; node > 0; node--) sums[parent[node]] += sums[node];
  return sums;
});

export const nodeTotals = (stacks: Stacks, metric: Metric): Float64Array =>
  metric.adding === "sum" ? subtreeSums(stacks, metric) : stacks.self(metric);

/** For each node, 1 if its stack has one of the marked frames. */
export function stacksWith({ size, frame, end }: Stacks, marked: Uint8Array): Uint8Array {
  const found = new Uint8Array(size);
  for (let node = 1; node < size; ) {
    const next = marked[frame[node]] ? end[node] : node + 1;
    if (marked[frame[node]]) found.fill(1, node, next);
    node = next;
  }
  return found;
}

export const markFrames = (run: Run, test: (frame: number) => boolean): Uint8Array =>
  Uint8Array.from(run.frames.function, (_, frame) => Number(test(frame)));
