// The twin of src/profile/filter.h.
import { type Metric, NONE, type Run } from "../model";
import { cached } from "./cached";
import { destinationOf, functionOf, linked, markFrames, type Stacks, stacksWith } from "./stacks";

/** Each entry marks frames. A stack needs a frame of every `focus`. */
export type Filter = Record<"focus" | "ignore" | "hide", Uint8Array[]>;

/** The frames whose function's name, module or file passes the test. */
export function framesMatching(run: Run, test: (text: string) => boolean): Uint8Array {
  const { names, modules, files } = run.header;
  const found = (text: string) => text !== "" && test(text);
  const inFile = files.map(found);
  const inFunction = names.map((name, fn) => found(name) || found(modules[fn]));
  return markFrames(run, (frame) => {
    const [fn, range] = [run.frames.function[frame], run.frames.range[frame]];
    return (
      inFunction[fn] === true ||
      inFile[range === NONE ? run.functions.file[fn] : run.ranges.file[range]] === true
    );
  });
}

export function filtered(stacks: Stacks, { focus, ignore, hide }: Filter): Stacks {
  if (focus.length + ignore.length + hide.length === 0) return stacks;
  const needed = focus.map((marked) => stacksWith(stacks, marked));
  const barred = ignore.map((marked) => stacksWith(stacks, marked));
  return rebuilt(stacks, {
    hidden: (node) => hide.some((marked) => marked[stacks.frame[node]]),
    dropped: (node) => needed.some((found) => !found[node]) || barred.some((found) => found[node]),
  });
}

/** The frames of a framework or of the language's runtime. */
const internalFrames = cached((run: Run) =>
  markFrames(run, (frame) => {
    const kind = run.header.kinds[run.frames.function[frame]];
    return run.frames.internal[frame] === 1 || kind === "internal" || kind === "runtime";
  }),
);

export const hasInternalFrames = cached((stacks: Stacks) => {
  const marked = internalFrames(stacks.run);
  return marked.includes(1) && stacks.frame.some((frame) => marked[frame]);
});

/** Unlike a filter this changes no total, so stated ones still hold. */
export const withoutInternalFrames = cached((stacks: Stacks): Stacks => {
  const marked = internalFrames(stacks.run);
  if (!hasInternalFrames(stacks)) return stacks;
  return rebuilt(stacks, { hidden: (node) => marked[stacks.frame[node]] === 1, keepsTotals: true });
});

/** Whether any function is on a stack twice. */
export const hasRecursion = cached((stacks: Stacks): boolean => {
  const openUntil = new Int32Array(stacks.run.header.names.length);
  for (let node = 1; node < stacks.size; node++) {
    const fn = functionOf(stacks, node);
    if (fn === NONE) continue;
    if (node < openUntil[fn]) return true;
    openUntil[fn] = stacks.end[node];
  }
  return false;
});

/** Each node's parent once every call of a function that is already open has gone back to that frame's caller. */
function collapsedParents(stacks: Stacks): Int32Array {
  const { size, parent } = stacks;
  // Of the collapsed stack that the walk is in: the node at each level, and the last node of each function.
  const [chain, latest] = [new Int32Array(size), new Int32Array(stacks.run.header.names.length)];
  // For each node, with what it displaced from those two, to be put back when the walk leaves it.
  const [parents, level, inChain, inLatest] = Array.from({ length: 4 }, () => new Int32Array(size));
  for (let node = 1; node < size; node++) {
    for (let left = node - 1; left !== parent[node]; left = parent[left]) {
      chain[level[left]] = inChain[left];
      if (functionOf(stacks, left) !== NONE) latest[functionOf(stacks, left)] = inLatest[left];
    }
    const fn = functionOf(stacks, node);
    const earlier = fn === NONE ? 0 : latest[fn];
    const open = earlier > 0 && level[earlier] <= level[parent[node]] && chain[level[earlier]] === earlier;
    parents[node] = open ? parents[earlier] : parent[node];
    level[node] = level[parents[node]] + 1;
    inChain[node] = chain[level[node]];
    inLatest[node] = earlier;
    chain[level[node]] = node;
    if (fn !== NONE) latest[fn] = node;
  }
  return parents;
}

/** A function that comes back, directly or through others, continues in its first frame. */
export const withoutRecursion = cached(
  (stacks: Stacks): Stacks =>
    hasRecursion(stacks) ? rebuilt(stacks, { parentOf: collapsedParents(stacks) }) : stacks,
);

interface Changes {
  /** The frame goes, and its own cost goes to its caller. */
  hidden?(node: number): boolean;
  /** The node's own cost goes. */
  dropped?(node: number): boolean;
  /** For each node, one of its callers to hang from instead of its parent. */
  parentOf?: Int32Array;
  keepsTotals?: boolean;
}

function rebuilt(
  source: Stacks,
  { hidden, dropped, parentOf = source.parent, keepsTotals }: Changes,
): Stacks {
  const parents = new Int32Array(source.size).fill(NONE);
  const standIn = new Int32Array(source.size);
  for (let node = 1; node < source.size; node++) {
    const parent = standIn[parentOf[node]];
    standIn[node] = hidden?.(node) ? parent : node;
    if (standIn[node] === node) parents[node] = parent;
  }
  const origin = preOrder(parents);
  const position = new Int32Array(source.size);
  const depth = new Int32Array(origin.length);
  for (let node = 1; node < origin.length; node++) {
    position[origin[node]] = node;
    depth[node] = depth[position[parents[origin[node]]]] + 1;
  }
  const target = standIn.map((kept, node) => (dropped?.(node) ? NONE : position[kept]));

  const self = cached((metric: Metric) => {
    const [before, after] = [source.self(metric), new Float64Array(origin.length)];
    for (let node = 0; node < source.size; node++)
      if (target[node] !== NONE) after[target[node]] += before[node];
    return after;
  });
  const statedTotals = cached((metric: Metric) => {
    const before = keepsTotals ? source.statedTotals(metric) : undefined;
    return before && Float64Array.from(origin, (node) => before[node]);
  });
  return {
    ...source,
    ...linked(depth),
    frame: origin.map((node) => source.frame[node]),
    whole: source.whole && keepsTotals === true,
    destinations: (source.destinations ?? target).map(
      (_, node) => target[destinationOf(source, node)] ?? NONE,
    ),
    self,
    statedTotals,
  };
}

/** The root and the nodes that have a parent, in pre-order. Parents come before their children. */
function preOrder(parents: Int32Array): Int32Array {
  const sizes = new Int32Array(parents.length).fill(1);
  for (let node = parents.length - 1; node > 0; node--)
    if (parents[node] !== NONE) sizes[parents[node]] += sizes[node];
  const order = new Int32Array(sizes[0]);
  const nextFree = new Int32Array(parents.length).fill(1);
  for (let node = 1; node < parents.length; node++) {
    if (parents[node] === NONE) continue;
    order[nextFree[parents[node]]] = node;
    nextFree[node] = nextFree[parents[node]] + 1;
    nextFree[parents[node]] += sizes[node];
  }
  return order;
}
