// The calls as they happened: each block is a stretch of successive samples in one call from one line.
import { firstWhere } from "../../ui/bisect";
import { type Metric, NONE } from "../model";
import { cached } from "./cached";
import { type Call, type CallTree, callKey, runningLine, sumAt } from "./call_tree";
import { destinationOf, functionOf, maxDepth, rangeOf, type Stacks } from "./stacks";
import { hasSamples, sampleNodes, samplesWithin, sampleTracks, sampleValues, valuesWithin } from "./timeline";

interface Block extends Call {
  /** The depth of its nodes in the stacks; 0 for a track. */
  level: number;
  /** Its samples, as positions in their order, the end excluded. */
  first: number;
  end: number;
  children?: Block[];
}

/** Track by track, each in its own order. */
function byTrack(stacks: Stacks): Int32Array {
  const [samples, tracks] = [samplesWithin(stacks), sampleTracks(stacks.run)];
  const mixed = tracks.some((track) => track !== tracks[0]);
  return mixed ? samples.slice().sort((a, b) => tracks[a] - tracks[b] || a - b) : samples;
}

/** Finds a node's ancestor at a depth: in pre-order it is the last node of that depth up to the node. */
const ancestorFinder = cached((stacks: Stacks) => {
  const levels = Array.from({ length: maxDepth(stacks) + 1 }, (): number[] => []);
  for (let node = 0; node < stacks.size; node++) levels[stacks.depth[node]].push(node);
  return (node: number, depth: number): number => {
    const level = levels[depth];
    return level[firstWhere(level.length, (index) => level[index] > node) - 1];
  };
});

export const timeOrder = cached((stacks: Stacks, metric: Metric): CallTree => {
  const { run, depth, end, parent } = stacks;
  const [samples, values, tracks] = [byTrack(stacks), valuesWithin(stacks, metric), sampleTracks(run)];
  const runNodes = sampleNodes(run);
  const nodes = samples.map((sample) => destinationOf(stacks, runNodes[sample]));
  const offsets = new Float64Array(samples.length + 1);
  for (let at = 0; at < samples.length; at++)
    offsets[at + 1] = offsets[at] + Math.max(0, values[samples[at]]);
  const ancestor = ancestorFinder(stacks);

  const branches = (outer: Pick<Block, "level" | "depth" | "first" | "end">) => {
    const blocks: Block[] = [];
    let [lastKey, lastSite, inner] = [0, 0, 0];
    for (let at = outer.first; at < outer.end; at++) {
      const node = nodes[at];
      if (node === NONE) continue;
      const leaf = depth[node] === outer.level;
      if (leaf && runningLine(stacks, node) === NONE) continue;
      if (!leaf && (inner === 0 || node < inner || node >= end[inner]))
        inner = ancestor(node, outer.level + 1);
      const shown = leaf ? node : inner;
      const fn = leaf ? NONE : functionOf(stacks, shown);
      const range = fn === NONE ? rangeOf(stacks, shown) : NONE;
      const [key, site] = [
        callKey(fn, range) * 2 + Number(leaf),
        leaf ? NONE : rangeOf(stacks, parent[shown]),
      ];
      let block = blocks[blocks.length - 1];
      // Events are measured one by one, so each keeps its own block.
      const apart = run.header.holdsEvents && depth[node] === outer.level + 1;
      if (!block || block.end !== at || key !== lastKey || site !== lastSite || apart) {
        const [level, children] = [depth[shown], leaf ? [] : undefined];
        block = {
          fn,
          range,
          nodes: [shown],
          depth: outer.depth + 1,
          size: 0,
          level,
          first: at,
          end: at,
          children,
        };
        blocks.push(block);
      }
      if (block.nodes[block.nodes.length - 1] !== shown) block.nodes.push(shown);
      block.end = at + 1;
      block.size = offsets[block.end] - offsets[block.first];
      [lastKey, lastSite] = [key, site];
    }
    return blocks;
  };

  const rows: Block[] = [];
  for (let first = 0; first < samples.length && tracks.length > 0; first = rows[rows.length - 1].end) {
    const track = tracks[samples[first]];
    const end = firstWhere(samples.length, (at) => tracks[samples[at]] > track);
    const size = offsets[end] - offsets[first];
    rows.push({ fn: NONE, range: NONE, track, nodes: [], depth: 0, size, level: 0, first, end });
  }
  const several = rows.length > 1;

  const tree: CallTree<Block> = {
    stacks,
    roots: several ? rows : branches({ level: 0, depth: -1, first: 0, end: samples.length }),
    total: offsets[samples.length],
    origin: several
      ? 0
      : sampleValues(run, metric)
          .subarray(0, samples[0] ?? 0)
          .reduce((sum, value) => sum + value, 0),
    depth: maxDepth(stacks) + 2,
    size: (block) => block.size,
    start: (block) => offsets[block.first],
    children(block) {
      block.children ??= branches(block);
      return block.children;
    },
    cost({ first, end, level }, other) {
      if (!hasSamples(run, other)) return null;
      const [own, all] = [samples.subarray(first, end), valuesWithin(stacks, other)];
      const innermost = own.filter((_, at) => depth[nodes[first + at]] === level);
      return {
        self: sumAt(all, innermost),
        total: sumAt(
          all,
          own.filter((_, at) => nodes[first + at] !== NONE),
        ),
      };
    },
  };
  return tree;
});
