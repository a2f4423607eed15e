// The twin of src/profile/callers.h, and where in the source a selection runs and is called from.
import { type Metric, NONE } from "../model";
import { isEstimated } from "./aggregate";
import { cached } from "./cached";
import { functionNodes } from "./call_tree";
import { isOwnRange, ownNodes } from "./own_lines";
import { functionOf, nodeTotals, rangeOf, type Stacks } from "./stacks";

/** Functions or ranges, each with the cost through it, largest first. */
export type Tally = [id: number, value: number][];

/** Adds up the totals of nodes, given in pre-order, under ids. A stack counts once for each id. */
class OncePerStack {
  private readonly sums = new Map<number, { value: number; until: number }>();
  private readonly totals: Float64Array;

  constructor(
    private readonly stacks: Stacks,
    private readonly metric: Metric,
  ) {
    this.totals = nodeTotals(stacks, metric);
  }

  add(id: number, node: number): void {
    const sum = this.sums.get(id) ?? { value: 0, until: 0 };
    if (id === NONE || node < sum.until) return;
    sum.value += this.totals[node];
    if (this.metric.adding === "sum") sum.until = this.stacks.end[node];
    this.sums.set(id, sum);
  }

  tally(): Tally {
    return largestFirst(Array.from(this.sums, ([id, { value }]) => [id, value]));
  }
}

const largestFirst = (tally: Tally): Tally =>
  tally.filter(([, value]) => value !== 0).sort((a, b) => b[1] - a[1]);

interface Calls {
  callers: Tally;
  callees: Tally;
  estimated: boolean;
}

export const callsOf = cached((stacks: Stacks, metric: Metric, fn: number): Calls => {
  const { arcs } = metric.stated;
  if (stacks.whole && arcs.length > 0) {
    return {
      callers: largestFirst(arcs.filter((arc) => arc[1] === fn).map(([caller, , value]) => [caller, value])),
      callees: largestFirst(arcs.filter((arc) => arc[0] === fn).map(([, callee, value]) => [callee, value])),
      estimated: metric.accuracy === "estimated",
    };
  }
  const nearest = functionNodes(stacks);
  const [callers, callees] = [new OncePerStack(stacks, metric), new OncePerStack(stacks, metric)];
  for (let node = 1; node < stacks.size; node++) {
    const [caller, callee] = [functionOf(stacks, nearest[stacks.parent[node]]), functionOf(stacks, node)];
    if (callee === fn) callers.add(caller, node);
    if (caller === fn) callees.add(callee, node);
  }
  return { callers: callers.tally(), callees: callees.tally(), estimated: isEstimated(metric) };
});

/** Where the marked frames are in the program, and who led to them. */
export interface Origins {
  /** The functions that the frames belong to, and those that called them. */
  functions: Tally;
  callers: Tally;
  /** The ranges that ran in them. */
  own: Tally;
  /** The nearest line that called them, with each inlined call that led to it. */
  sites: Tally;
  /** The user's nearest line, where a library's line called them. */
  ownSites: Tally;
}

/** For each node, the nearest caller that has a range; 0 if there is none. */
export const callersWithRange = cached((stacks: Stacks): Int32Array => {
  const nearest = new Int32Array(stacks.size);
  for (let node = 1; node < stacks.size; node++) {
    const parent = stacks.parent[node];
    nearest[node] = rangeOf(stacks, parent) === NONE ? nearest[parent] : parent;
  }
  return nearest;
});

export const originsOf = cached((marked: Uint8Array, stacks: Stacks, metric: Metric): Origins => {
  const { run, parent, end } = stacks;
  const [functions, callers, own, sites, ownSites] = Array.from(
    { length: 5 },
    () => new OncePerStack(stacks, metric),
  );
  const [named, ranged] = [functionNodes(stacks), callersWithRange(stacks)];
  const kindOf = (node: number) => run.header.kinds[functionOf(stacks, node)];
  for (let node = 1; node < stacks.size; node++) {
    if (!marked[stacks.frame[node]]) continue;
    const [range, caller] = [rangeOf(stacks, node), named[parent[node]]];
    // While R compiles a function, its frame still carries the line that called it.
    const compiling =
      end[node] > node + 1 && kindOf(node + 1) === "jit" && range === rangeOf(stacks, ranged[node]);
    if (!compiling) own.add(range, node);
    if (kindOf(named[node]) !== "call_site" && !compiling)
      functions.add(functionOf(stacks, named[node]), node);
    if (kindOf(caller) !== "call_site" && !marked[stacks.frame[caller]])
      callers.add(functionOf(stacks, caller), node);
    if (!isOwnRange(run, rangeOf(stacks, ranged[node])))
      ownSites.add(rangeOf(stacks, ownNodes(stacks)[ranged[node]]), node);
    if (isCallSite(stacks, ranged[node])) sites.add(rangeOf(stacks, ranged[node]), node);
    for (let above = ranged[node]; kindOf(above) === "call_site"; above = parent[above])
      sites.add(rangeOf(stacks, above), node);
  }
  return {
    functions: functions.tally(),
    callers: callers.tally(),
    own: own.tally(),
    sites: sites.tally(),
    ownSites: ownSites.tally(),
  };
});

/** A caller's range of characters is its whole body, and no call site. */
const isCallSite = (stacks: Stacks, caller: number): boolean =>
  stacks.run.ranges.column[rangeOf(stacks, caller)] === 0 ||
  stacks.run.header.kinds[functionOf(stacks, caller)] === "call_site";

/** Where a node's own caller called it, or NONE. */
export const callSite = (stacks: Stacks, node: number): number =>
  isCallSite(stacks, stacks.parent[node]) ? rangeOf(stacks, stacks.parent[node]) : NONE;

/** Of the ranges that the nodes lead to, the one with the most cost; NONE if there is none. */
export function heaviestRange(
  totals: Float64Array,
  nodes: number[],
  rangeAt: (node: number) => number,
): number {
  const sums = new Map<number, number>();
  for (const node of nodes) sums.set(rangeAt(node), (sums.get(rangeAt(node)) ?? 0) + totals[node]);
  sums.delete(NONE);
  return largestFirst([...sums])[0]?.[0] ?? NONE;
}
