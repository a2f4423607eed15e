// The twin of src/profile/call_tree.h. A branch is worked out when it is first looked at.
import type { FlameTree } from "../../flame/layout";
import { type Metric, NONE } from "../model";
import { cached } from "./cached";
import { functionOf, maxDepth, rangeOf, type Stacks, stacksWith, subtreeSums } from "./stacks";

export interface Call {
  /** NONE for a row that stands for a line of source, or for a thread. */
  fn: number;
  /** Of a row that stands for a line. */
  range: number;
  /** Of a row that stands for a track. */
  track?: number;
  /** The nodes of the stacks that it stands for. */
  nodes: number[];
  depth: number;
  size: number;
}

export interface Cost {
  self: number;
  total: number;
}

export interface CallTree<Node extends Call = Call> extends FlameTree<Node> {
  stacks: Stacks;
  /** Null if the metric cannot be known of such a call. */
  cost(call: Node, metric: Metric): Cost | null;
}

/** A tree in which the calls of one function are added up. */
export interface MergedTree<Node extends Call = Call> extends CallTree<Node> {
  /** The part of a call's size that has one of the marked frames in the rows below it. */
  sizeBeyond(call: Node, marked: Uint8Array): number;
}

export function sumAt(values: Float64Array, indexes: Iterable<number>): number {
  let sum = 0;
  for (const index of indexes) sum += values[index];
  return sum;
}

/** Tells siblings apart: by function or, for a line, by range. */
export const callKey = (fn: number, range: number): number => (fn === NONE ? -2 - range : fn);

/** The line that was running in a function, if the profile knows lines rather than ranges of characters. */
export function runningLine(stacks: Stacks, node: number): number {
  const range = rangeOf(stacks, node);
  return functionOf(stacks, node) !== NONE && stacks.run.ranges.column[range] === 0 ? range : NONE;
}

const largestFirst = <Node extends Call>(calls: Map<number, Node>): Node[] =>
  [...calls.values()].filter(({ size }) => size !== 0).sort((a, b) => b.size - a.size);

interface MergedCall extends Call {
  /** It stands for the nodes' own cost alone. */
  leaf: boolean;
  children?: MergedCall[];
}

/** From the outermost functions in. With `lines`, the lines that were running are rows too. */
export const topDown = cached((stacks: Stacks, metric: Metric, lines: boolean): MergedTree => {
  const { end } = stacks;
  const [self, sums] = [stacks.self(metric), subtreeSums(stacks, metric)];

  const branches = (nodes: number[], depth: number) => {
    const calls = new Map<number, MergedCall>();
    const add = (fn: number, range: number, node: number, leaf: boolean) => {
      const key = callKey(fn, range) * 2 + Number(leaf);
      const call = calls.get(key) ?? { fn, range, nodes: [], depth, size: 0, leaf, children: undefined };
      calls.set(key, call);
      call.nodes.push(node);
      call.size += leaf ? self[node] : sums[node];
    };
    for (const parent of nodes) {
      if (lines && runningLine(stacks, parent) !== NONE) add(NONE, rangeOf(stacks, parent), parent, true);
      for (let node = parent + 1; node < end[parent]; ) {
        const fn = functionOf(stacks, node);
        const shown = fn !== NONE || lines;
        if (shown) add(fn, fn === NONE ? rangeOf(stacks, node) : NONE, node, false);
        node = shown ? end[node] : node + 1;
      }
    }
    return largestFirst(calls);
  };

  const markedBelow = cached((marked: Uint8Array) => {
    const below = new Float64Array(stacks.size);
    for (let node = stacks.size - 1; node > 0; node--) {
      below[stacks.parent[node]] += marked[stacks.frame[node]] ? sums[node] : below[node];
    }
    return below;
  });

  const tree: MergedTree<MergedCall> = {
    stacks,
    roots: branches([0], 0),
    total: sums[0],
    depth: maxDepth(stacks) + 1,
    size: (call) => call.size,
    children(call) {
      call.children ??= call.leaf ? [] : branches(call.nodes, call.depth + 1);
      return call.children;
    },
    sizeBeyond: ({ nodes, leaf }, marked) => (leaf ? 0 : sumAt(markedBelow(marked), nodes)),
    cost({ nodes, leaf }, other) {
      const self = sumAt(stacks.self(other), nodes);
      return {
        self,
        total: leaf || other.adding === "self_only" ? self : sumAt(subtreeSums(stacks, other), nodes),
      };
    },
  };
  return tree;
});

interface InvertedCall extends Call {
  /** For each of the nodes, the one whose own cost it leads to. */
  leaves: number[];
  children?: InvertedCall[];
}

/** For each node, itself or else the nearest caller that has a function; 0 if there is none. */
export const functionNodes = cached((stacks: Stacks): Int32Array => {
  const nearest = new Int32Array(stacks.size);
  for (let node = 1; node < stacks.size; node++) {
    nearest[node] = functionOf(stacks, node) === NONE ? nearest[stacks.parent[node]] : node;
  }
  return nearest;
});

/** From the functions that were running, out to their callers. */
export const bottomUp = cached((stacks: Stacks, metric: Metric): MergedTree => {
  const [self, nearest] = [stacks.self(metric), functionNodes(stacks)];

  const branches = (leaves: number[], nodeAt: (index: number) => number, depth: number) => {
    const calls = new Map<number, InvertedCall>();
    for (let index = 0; index < leaves.length; index++) {
      const node = nearest[nodeAt(index)];
      if (node === 0) continue;
      const fn = functionOf(stacks, node);
      let call = calls.get(fn);
      if (!call) {
        call = { fn, range: NONE, nodes: [], leaves: [], depth, size: 0, children: undefined };
        calls.set(fn, call);
      }
      call.nodes.push(node);
      call.leaves.push(leaves[index]);
      call.size += self[leaves[index]];
    }
    return largestFirst(calls);
  };

  const costly: number[] = [];
  for (let node = 0; node < stacks.size; node++) if (self[node] !== 0) costly.push(node);
  const through = cached((marked: Uint8Array) => stacksWith(stacks, marked));
  const tree: MergedTree<InvertedCall> = {
    stacks,
    roots: branches(costly, (index) => costly[index], 0),
    total: sumAt(self, costly),
    depth: maxDepth(stacks),
    size: (call) => call.size,
    children(call) {
      call.children ??= branches(call.leaves, (index) => stacks.parent[call.nodes[index]], call.depth + 1);
      return call.children;
    },
    sizeBeyond: ({ nodes, leaves }, marked) =>
      sumAt(
        self,
        leaves.filter((_, index) => through(marked)[stacks.parent[nodes[index]]]),
      ),
    cost(call, other) {
      // The stacks that cost nothing in this metric are not here, and may cost something in another.
      if (other !== metric) return null;
      return { self: call.depth === 0 ? call.size : 0, total: call.size };
    },
  };
  return tree;
});
