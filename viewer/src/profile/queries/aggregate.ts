// The twin of src/profile/aggregate.h.
import { type Metric, NONE, type Run } from "../model";
import { cached } from "./cached";
import { destinationOf, type Stacks, stacksWith, subtreeSums } from "./stacks";
import { keptSamples, peaks, sampleNodes, sampleValues } from "./timeline";

export type Grouping = "function" | "line" | "file" | "module" | "range";

/** The members that do not apply to a grouping are NONE, 0 or empty. */
export interface Key {
  fn: number;
  module: string;
  file: number;
  line: number;
}

export interface Groups {
  /** Grouped by function or by range, the index is the function's or the range's. */
  keys: Key[];
  ofFrame: Int32Array;
}

const NO_KEY: Key = { fn: NONE, module: "", file: NONE, line: 0 };

function keyOf(run: Run, frame: number, grouping: Grouping): Key | undefined {
  const [fn, range] = [run.frames.function[frame], run.frames.range[frame]];
  if (grouping === "module")
    return run.header.modules[fn] ? { ...NO_KEY, module: run.header.modules[fn] } : undefined;
  if (range !== NONE) {
    return {
      ...NO_KEY,
      file: run.ranges.file[range],
      line: grouping === "line" ? run.ranges.line[range] : 0,
    };
  }
  const file = grouping === "file" && fn !== NONE ? run.functions.file[fn] : NONE;
  return file === NONE ? undefined : { ...NO_KEY, file };
}

export const groupFrames = cached((run: Run, grouping: Grouping): Groups => {
  if (grouping === "function") {
    const { file, line } = run.functions;
    const keys = run.header.modules.map((module, fn) => ({ fn, module, file: file[fn], line: line[fn] }));
    return { keys, ofFrame: run.frames.function };
  }
  if (grouping === "range")
    return { keys: Array.from(run.ranges.file, () => NO_KEY), ofFrame: run.frames.range };
  const keys: Key[] = [];
  const indexes = new Map<string, number>();
  const ofFrame = run.frames.function.map((_, frame) => {
    const key = keyOf(run, frame, grouping);
    if (!key) return NONE;
    const id = key.module || `${key.file}:${key.line}`;
    if (!indexes.has(id)) indexes.set(id, keys.push(key) - 1);
    return indexes.get(id) ?? NONE;
  });
  return { keys, ofFrame };
});

/** For each node, the group whose self cost it is, or NONE. */
export const owners = cached((stacks: Stacks, grouping: Grouping): Int32Array => {
  const { run, frame, parent } = stacks;
  const { ofFrame } = groupFrames(run, grouping);
  const inherits = grouping !== "function" && grouping !== "module" && run.header.linesIncludeUnplacedCallees;
  const owner = new Int32Array(stacks.size).fill(NONE);
  for (let node = 1; node < stacks.size; node++) {
    const own = ofFrame[frame[node]];
    owner[node] = own === NONE && inherits ? owner[parent[node]] : own;
  }
  return owner;
});

export const totalOf = cached((stacks: Stacks, metric: Metric): number => {
  if (stacks.whole) return metric.total;
  return metric.adding === "peak" ? peaks(stacks, 1, () => 0)[0] : subtreeSums(stacks, metric)[0];
});

/** A metric that relies on stated figures becomes an estimate under a filter. */
export const accuracyOf = ({ whole }: Stacks, { accuracy }: Metric): Metric["accuracy"] =>
  whole || accuracy === "exact" ? accuracy : "estimated";

/** The twin of the rule in src/profile/estimates.h. */
export function isEstimate(
  accuracy: Metric["accuracy"],
  basis: "stated" | "one_node" | "sum_of_nodes",
): boolean {
  if (accuracy === "rounded") return basis === "sum_of_nodes";
  return accuracy === "tree_estimated" ? basis !== "stated" : accuracy === "estimated";
}

/** Whether figures that come from the tree alone are approximate. */
export const isEstimated = ({ accuracy }: Metric): boolean => isEstimate(accuracy, "sum_of_nodes");

/** By group. A total counts a recursive group once for each stack. */
export interface Costs {
  self: Float64Array;
  total: Float64Array;
  /** Of the total, unless the self cost is asked for. */
  estimated(group: number, part?: "self" | "total"): boolean;
}

function groupSelves(stacks: Stacks, metric: Metric, grouping: Grouping): Float64Array {
  const { keys, ofFrame } = groupFrames(stacks.run, grouping);
  const [nodeSelf, owner] = [stacks.self(metric), owners(stacks, grouping)];
  if (metric.adding === "peak") return peaks(stacks, keys.length, (node) => owner[node]);
  const self = new Float64Array(keys.length);
  const stated = stacks.whole ? metric.stated.frameSelves : [];
  const isStated = new Uint8Array(ofFrame.length);
  for (const [frame, value] of stated) {
    isStated[frame] = 1;
    if (ofFrame[frame] !== NONE) self[ofFrame[frame]] += value;
  }
  for (let node = 1; node < stacks.size; node++) {
    if (owner[node] !== NONE && !isStated[stacks.frame[node]]) self[owner[node]] += nodeSelf[node];
  }
  return self;
}

function statedTotals(
  { run, whole }: Stacks,
  { stated }: Metric,
  grouping: Grouping,
): Float64Array | undefined {
  const pairs = grouping === "function" ? stated.functionTotals : stated.lineTotals;
  if (!whole || pairs.length === 0 || grouping === "file" || grouping === "module") return undefined;
  const { keys, ofFrame } = groupFrames(run, grouping);
  const [known, total] = [new Map(pairs), new Float64Array(keys.length)];
  run.frames[grouping === "function" ? "function" : "range"].forEach((id, frame) => {
    if (id !== NONE) total[ofFrame[frame]] = known.get(id) ?? total[ofFrame[frame]];
  });
  return total;
}

/** Adds the total of each node that has no ancestor in the same group, and counts each group's nodes. */
function treeTotals(stacks: Stacks, metric: Metric, { keys, ofFrame }: Groups) {
  const { frame, end } = stacks;
  const sums = subtreeSums(stacks, metric);
  const total = new Float64Array(keys.length);
  const [nodes, countedUntil] = [new Int32Array(keys.length), new Int32Array(keys.length)];
  for (let node = 1; node < frame.length; node++) {
    const group = ofFrame[frame[node]];
    if (group === NONE) continue;
    nodes[group]++;
    if (node < countedUntil[group]) continue;
    total[group] += sums[node];
    countedUntil[group] = end[node];
  }
  return { total, nodes };
}

export const groupCosts = cached((stacks: Stacks, metric: Metric, grouping: Grouping): Costs => {
  const accuracy = accuracyOf(stacks, metric);
  const self = groupSelves(stacks, metric, grouping);
  const known = metric.adding === "sum" ? statedTotals(stacks, metric, grouping) : self;
  if (known) return { self, total: known, estimated: () => isEstimate(accuracy, "stated") };
  const { total, nodes } = treeTotals(stacks, metric, groupFrames(stacks.run, grouping));
  return {
    self,
    total:
      metric.stated.frameSelves.length > 0
        ? total.map((value, group) => Math.max(value, self[group]))
        : total,
    estimated: (group, part) =>
      !(part === "self" && accuracy === "tree_estimated") &&
      isEstimate(accuracy, nodes[group] > 1 ? "sum_of_nodes" : "one_node"),
  };
});

/** The groups that cost anything, by falling self cost. Call sites are not functions and are left out. */
export const topGroups = cached((stacks: Stacks, metric: Metric, grouping: Grouping): number[] => {
  const { self, total } = groupCosts(stacks, metric, grouping);
  const { kinds, names, files } = stacks.run.header;
  const { keys } = groupFrames(stacks.run, grouping);
  const listed = (group: number) => grouping !== "function" || kinds[group] !== "call_site";
  // Sums differ in their last bits with the order of adding, which must not decide a tie.
  const size = (value: number) => Math.abs(Math.abs(value) < 1e6 ? Math.round(value * 1e9) / 1e9 : value);
  const byText = (a = "", b = "") => Number(a > b) - Number(a < b);
  const byName = (a: Key, b: Key) =>
    byText(names[a.fn], names[b.fn]) ||
    byText(a.module, b.module) ||
    byText(files[a.file], files[b.file]) ||
    a.line - b.line;
  return Array.from(self.keys())
    .filter((group) => (self[group] !== 0 || total[group] !== 0) && listed(group))
    .sort(
      (a, b) => size(self[b]) - size(self[a]) || size(total[b]) - size(total[a]) || byName(keys[a], keys[b]),
    );
});

/** The cost of the stacks that have one of the marked frames. */
export function costThrough(stacks: Stacks, metric: Metric, marked: Uint8Array): number {
  const found = stacksWith(stacks, marked);
  if (metric.adding === "peak") return peaks(stacks, 1, (node) => (found[node] ? 0 : NONE))[0];
  const sums = subtreeSums(stacks, metric);
  let cost = 0;
  for (let node = 1; node < stacks.size; node++) {
    if (metric.adding !== "self_only") cost += found[node] && !found[stacks.parent[node]] ? sums[node] : 0;
    else if (marked[stacks.frame[node]]) cost += stacks.self(metric)[node];
  }
  return cost;
}

export interface EventStatistics {
  count: number;
  sum: number;
  minimum: number;
  maximum: number;
}

/** By group, over the events of the nodes that it owns. Empty unless the timeline holds events. */
function statisticsBy(stacks: Stacks, metric: Metric, owner: Int32Array): Map<number, EventStatistics> {
  const statistics = new Map<number, EventStatistics>();
  const [nodes, values] = [sampleNodes(stacks.run), sampleValues(stacks.run, metric)];
  if (!stacks.run.header.holdsEvents || values.length === 0) return statistics;
  // The first metric times every event. A later one may be of some stacks only, and gives the others 0.
  const costs = metric.index === 0 ? undefined : stacks.run.numbers(`self.${metric.index}`);
  for (const event of keptSamples(stacks)) {
    const [group, value] = [owner[destinationOf(stacks, nodes[event])], values[event]];
    if (group === NONE || costs?.[nodes[event]] === 0) continue;
    const known = statistics.get(group);
    if (known) addEvents(known, { count: 1, sum: value, minimum: value, maximum: value });
    else statistics.set(group, { count: 1, sum: value, minimum: value, maximum: value });
  }
  return statistics;
}

export function addEvents(statistics: EventStatistics, more: EventStatistics): EventStatistics {
  statistics.count += more.count;
  statistics.sum += more.sum;
  statistics.minimum = Math.min(statistics.minimum, more.minimum);
  statistics.maximum = Math.max(statistics.maximum, more.maximum);
  return statistics;
}

export const eventStatistics = cached((stacks: Stacks, metric: Metric, grouping: Grouping) =>
  statisticsBy(stacks, metric, owners(stacks, grouping)),
);

export interface Part {
  fn: number;
  value: number;
  events?: EventStatistics;
}

/** The functions that were running in the stacks that have one of the marked frames, largest first. */
export function breakdown(stacks: Stacks, metric: Metric, marked: Uint8Array): Part[] {
  const found = stacksWith(stacks, marked);
  const owner = owners(stacks, "function").map((fn, node) => (found[node] ? fn : NONE));
  const [self, events] = [stacks.self(metric), statisticsBy(stacks, metric, owner)];
  const values = new Map<number, number>();
  owner.forEach((fn, node) => {
    if (fn !== NONE && self[node] !== 0) values.set(fn, (values.get(fn) ?? 0) + self[node]);
  });
  return Array.from(values, ([fn, value]) => ({ fn, value, events: events.get(fn) })).sort(
    (a, b) => b.value - a.value,
  );
}
