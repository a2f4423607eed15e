// The twin of src/profile/callers.h, and the places in the source that belong to a function.
import { type Metric, NONE } from "../model";
import { isEstimated } from "./aggregate";
import { cached } from "./cached";
import { functionNodes } from "./call_tree";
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

/** The ranges that ran in a function, with the inlined calls that led to them, and the lines that called it. */
export const rangesOf = cached(
  (stacks: Stacks, metric: Metric, fn: number): Record<"own" | "sites", Tally> => {
    const { run, parent } = stacks;
    const [own, sites] = [new OncePerStack(stacks, metric), new OncePerStack(stacks, metric)];
    const isPlace = (node: number) => run.header.kinds[functionOf(stacks, node)] === "place";
    for (let node = 1; node < stacks.size; node++) {
      if (functionOf(stacks, node) !== fn) continue;
      own.add(rangeOf(stacks, node), node);
      for (let above = parent[node]; isPlace(above) && !isPlace(node); above = parent[above]) {
        own.add(rangeOf(stacks, above), node);
      }
      sites.add(callSite(stacks, node), node);
    }
    return { own: own.tally(), sites: sites.tally() };
  },
);

/** Where a node was called from, or NONE. A caller's range of characters is its whole body, and no call site. */
export function callSite(stacks: Stacks, node: number): number {
  const caller = stacks.parent[node];
  const range = rangeOf(stacks, caller);
  const precise =
    stacks.run.ranges.column[range] === 0 || stacks.run.header.kinds[functionOf(stacks, caller)] === "place";
  return precise ? range : NONE;
}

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
