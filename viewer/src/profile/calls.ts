// What a row of the tree or a frame of the flame graph stands for in the source.
import type { Changes } from "../shell/link";
import { type Metric, NONE, type Run } from "./model";
import { functionId, functionName, rangeName, sourceLine } from "./names";
import { cached } from "./queries/cached";
import type { Call, CallTree, MergedTree } from "./queries/call_tree";
import { callSite, heaviestRange } from "./queries/callers";
import { rangeOf, type Stacks, subtreeSums } from "./queries/stacks";
import { NO_SELECTION, selectingRange } from "./selection";

export function callName(run: Run, { fn, range, track }: Call): string {
  if (fn !== NONE) return functionName(run, fn);
  if (range === NONE) return track === undefined ? "(unknown)" : run.header.tracks[track].name;
  return sourceLine(run, run.ranges.file[range], run.ranges.line[range]) || rangeName(run, range);
}

export const siteOfCall = cached((call: Call, stacks: Stacks, metric: Metric): number =>
  call.fn === NONE
    ? NONE
    : heaviestRange(subtreeSums(stacks, metric), call.nodes, (node) => callSite(stacks, node)),
);

const hottestRangeOfCall = cached((call: Call, stacks: Stacks, metric: Metric): number =>
  heaviestRange(subtreeSums(stacks, metric), call.nodes, (node) => rangeOf(stacks, node)),
);

/** Its hottest range or, for code without source, where it was called from; NONE if neither is known. */
export function mainRangeOfCall({ stacks }: CallTree, metric: Metric, call: Call): number {
  const own = hottestRangeOfCall(call, stacks, metric);
  return own === NONE ? siteOfCall(call, stacks, metric) : own;
}

export function selectingCall(tree: CallTree, metric: Metric, call: Call): Changes {
  const { run } = tree.stacks;
  const range = mainRangeOfCall(tree, metric, call);
  const source = range === NONE ? NO_SELECTION : selectingRange(run, range);
  return call.fn === NONE || run.header.kinds[call.fn] === "call_site"
    ? source
    : { ...source, fn: functionId(run, call.fn) };
}

export const callFound = (stacks: Stacks, call: Call, marked: Uint8Array): boolean =>
  call.nodes.some((node) => marked[stacks.frame[node]]);

/** The part of a call's size that is in the marked frames, its own included. */
export const sizeFound = (tree: MergedTree, call: Call, marked: Uint8Array): number =>
  callFound(tree.stacks, call, marked) ? call.size : tree.sizeBeyond(call, marked);

/** The calls above a marked one, along the branches that have the most of them. */
export function callsAbove(tree: MergedTree, marked: Uint8Array): Call[] {
  const above: Call[] = [];
  for (let calls = tree.roots; calls.length > 0; calls = tree.children(above[above.length - 1])) {
    const sizes = calls.map((call) => sizeFound(tree, call, marked));
    const best = sizes.reduce((best, size, index) => (size > sizes[best] ? index : best), 0);
    if (sizes[best] <= 0) break;
    if (callFound(tree.stacks, calls[best], marked)) return above;
    above.push(calls[best]);
  }
  return [];
}

/** The ranges that a call is shown to come from: the lines that called it, or its own characters. */
export const rangesOfCall = cached((call: Call, stacks: Stacks): number[] => {
  if (call.fn === NONE) return call.range === NONE ? [] : [call.range];
  const ranges = new Set<number>();
  for (const node of call.nodes) {
    const own = rangeOf(stacks, node);
    ranges.add(stacks.run.ranges.column[own] > 0 ? own : callSite(stacks, node));
  }
  ranges.delete(NONE);
  return [...ranges];
});
