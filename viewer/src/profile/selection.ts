// The one selection that all views share, and how it is written in the link.
import type { Changes, Link } from "../shell/link";
import { NONE, type Run } from "./model";
import { fileName, functionId, functionWithId } from "./names";
import { cached } from "./queries/cached";
import { covers, pieceAt } from "./queries/heat";
import { markFrames } from "./queries/stacks";

/** NONE and 0 mean that a part is not chosen. */
export interface Selection {
  fn: number;
  module?: string;
  file: number;
  line: number;
  column: number;
  /** The range that starts there, if all of it is chosen and not just its first piece. */
  range: number;
}

export const fileNamed = (run: Run, name: string | undefined): number =>
  run.header.files.findIndex((path, file) => name === path || name === fileName(run, file));

const endOf = ({ ranges }: Run, range: number) => `${ranges.endLine[range]}:${ranges.endColumn[range]}`;

export function selectionAt(run: Run, link: Link): Selection {
  const file = fileNamed(run, link.file);
  const position = (text?: string) => (file === NONE ? 0 : Math.max(0, Math.trunc(Number(text)) || 0));
  const [line, column] = [position(link.line), position(link.column)];
  const { ranges } = run;
  const isChosen = (rangeFile: number, range: number) =>
    rangeFile === file &&
    ranges.line[range] === line &&
    ranges.column[range] === column &&
    endOf(run, range) === link.end;
  return {
    fn: link.fn === undefined ? NONE : functionWithId(run, link.fn),
    module: link.module,
    file,
    line,
    column,
    range: link.end ? ranges.file.findIndex(isChosen) : NONE,
  };
}

/** The frames of the selected function or, without one, of the selected source. Undefined if nothing is selected. */
export const selectedFrames = cached((selection: Selection, run: Run): Uint8Array | undefined => {
  const { fn, module, file, line, column, range } = selection;
  const { frames, ranges } = run;
  if (fn !== NONE) return markFrames(run, (frame) => frames.function[frame] === fn);
  if (module !== undefined)
    return markFrames(run, (frame) => run.header.modules[frames.function[frame]] === module);
  if (file === NONE) return undefined;
  const piece = pieceAt(run, file, line, column);
  return markFrames(run, (frame) => {
    const own = frames.range[frame];
    if (range !== NONE) return own === range;
    if (piece) return covers(run, own, piece);
    if (line > 0) return ranges.file[own] === file && ranges.line[own] === line;
    return (own === NONE ? run.functions.file[frames.function[frame]] : ranges.file[own]) === file;
  });
});

export const NO_SELECTION: Changes = {
  fn: undefined,
  module: undefined,
  file: undefined,
  line: undefined,
  column: undefined,
  end: undefined,
};

/** Selects nothing, and leaves the source pane on its file. */
export const deselecting = (link: Link): Changes => ({ ...NO_SELECTION, source: link.file ?? link.source });

/** The changes that select a file, a line of it, or the piece of source at a column of that line. */
export const selectingSource = (run: Run, file: number, line = 0, column = 0): Changes => ({
  ...NO_SELECTION,
  file: run.header.files[file] || fileName(run, file),
  line: line || undefined,
  column: column || undefined,
});

export function selectingRange(run: Run, range: number): Changes {
  const { file, line, column } = run.ranges;
  const start = selectingSource(run, file[range], line[range], column[range]);
  return column[range] > 0 ? { ...start, end: endOf(run, range) } : start;
}

export const selectingFunction = (run: Run, fn: number): Changes => ({
  ...NO_SELECTION,
  fn: functionId(run, fn),
});
