// The twin of src/profile/heat.h, for the ranges that have columns.
import { type Metric, NONE, type Run } from "../model";
import { groupCosts } from "./aggregate";
import { cached } from "./cached";
import { rangeOf, type Stacks, subtreeSums } from "./stacks";

interface Point {
  line: number;
  column: number;
  offset: number;
}

/** A stretch of source that the same ranges cover from end to end. */
export interface Piece {
  index: number;
  file: number;
  start: Point;
  end: Point;
}

interface Pieces {
  /** By file and position. */
  pieces: Piece[];
  /** For each range, the pieces that it covers, the end excluded. */
  first: Int32Array;
  end: Int32Array;
}

export const cutPieces = cached((run: Run): Pieces => {
  const { file, line, column, offset, endLine, endColumn, endOffset } = run.ranges;
  const edges = Array.from(file.keys())
    .filter(
      (range) =>
        column[range] !== 0 && (endLine[range] - line[range] || endColumn[range] - column[range]) > 0,
    )
    .flatMap((range) => [
      { range, opens: true, line: line[range], column: column[range], offset: offset[range] },
      { range, opens: false, line: endLine[range], column: endColumn[range], offset: endOffset[range] },
    ])
    .sort((a, b) => file[a.range] - file[b.range] || a.line - b.line || a.column - b.column);
  const result: Pieces = { pieces: [], first: new Int32Array(file.length), end: new Int32Array(file.length) };
  let open = 0;
  edges.forEach((edge, index) => {
    const start = edges[index - 1];
    if (open > 0 && (start.line !== edge.line || start.column !== edge.column)) {
      result.pieces.push({ index: result.pieces.length, file: file[edge.range], start, end: edge });
    }
    (edge.opens ? result.first : result.end)[edge.range] = result.pieces.length;
    open += edge.opens ? 1 : -1;
  });
  return result;
});

export function covers(run: Run, range: number, { index }: Piece): boolean {
  const { first, end } = cutPieces(run);
  return first[range] <= index && index < end[range];
}

export const pieceAt = (run: Run, file: number, line: number, column: number): Piece | undefined =>
  cutPieces(run).pieces.find(
    ({ start, ...piece }) => piece.file === file && start.line === line && start.column === column,
  );

/**
 * By piece: the cost of the stacks whose innermost range covers it, and of those with any range that
 * covers it, once each.
 */
export const pieceCosts = cached((stacks: Stacks, metric: Metric): Record<"self" | "total", Float64Array> => {
  const { pieces, first, end } = cutPieces(stacks.run);
  const [self, total] = [new Float64Array(pieces.length), new Float64Array(pieces.length)];
  if (pieces.length === 0) return { self, total };
  groupCosts(stacks, metric, "range").self.forEach((value, range) => {
    for (let piece = first[range]; piece < end[range]; piece++) self[piece] += value;
  });
  if (metric.adding !== "sum") return { self, total: self };
  const sums = subtreeSums(stacks, metric);
  const countedUntil = new Int32Array(pieces.length);
  for (let node = 1; node < stacks.size; node++) {
    const range = sums[node] === 0 ? NONE : rangeOf(stacks, node);
    if (range === NONE) continue;
    for (let piece = first[range]; piece < end[range]; piece++) {
      if (node < countedUntil[piece]) continue;
      total[piece] += sums[node];
      countedUntil[piece] = stacks.end[node];
    }
  }
  return { self, total: total.map((value, piece) => Math.max(value, self[piece])) };
});
