// The twin of src/profile/own_lines.h: the user's own lines, apart from those of libraries.
import { type Metric, NONE, type Run } from "../model";
import { groupFrames } from "./aggregate";
import { cached } from "./cached";
import { rangeOf, type Stacks } from "./stacks";

export const isOwnRange = ({ files, ranges }: Run, range: number): boolean =>
  files.library[ranges.file[range]] === 0;

export const mixesOwnAndLibraryLines = cached(
  ({ files, ranges }: Run): boolean => new Set(ranges.file.map((file) => files.library[file])).size > 1,
);

/** For each node, itself or else the nearest caller that is on one of the user's lines; 0 if there is none. */
export const ownNodes = cached((stacks: Stacks): Int32Array => {
  const nearest = new Int32Array(stacks.size);
  for (let node = 1; node < stacks.size; node++) {
    nearest[node] = isOwnRange(stacks.run, rangeOf(stacks, node)) ? node : nearest[stacks.parent[node]];
  }
  return nearest;
});

export interface OwnLine {
  file: number;
  line: number;
  /** With the libraries that it calls, up to the user's next line. */
  value: number;
}

/** Costliest first. */
export const ownLines = cached((stacks: Stacks, metric: Metric): OwnLine[] => {
  const { keys, ofFrame } = groupFrames(stacks.run, "line");
  const lines = keys.map(({ file, line }) => ({ file, line, value: 0 }));
  const self = stacks.self(metric);
  ownNodes(stacks).forEach((own, node) => {
    const line = own > 0 ? ofFrame[stacks.frame[own]] : NONE;
    if (line !== NONE) lines[line].value += self[node];
  });
  return lines.filter(({ value }) => value !== 0).sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
});
