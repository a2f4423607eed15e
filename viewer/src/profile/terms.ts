// What the user searches for or filters by. A term is text or a pattern to find, FILE:LINE, or "fn:ID" for
// exactly one function.
import { go, type Link } from "../shell/link";
import { searchFor } from "../shell/search";
import { NONE, type Run } from "./model";
import { functionId, functionName, functionWithId } from "./names";
import { framesMatching } from "./queries/filter";
import { markFrames } from "./queries/stacks";

export const FILTERS = ["focus", "ignore", "hide"] as const;
export type FilterName = (typeof FILTERS)[number];

/** No name has this control character, whereas some have a line break. */
const SEPARATOR = "\x1f";
const FUNCTION = "fn:";

export const functionTerm = (run: Run, fn: number): string => FUNCTION + functionId(run, fn);

const idIn = (term: string) => (term.startsWith(FUNCTION) ? term.slice(FUNCTION.length) : undefined);

/** Another run may lack the function. */
export function termName(run: Run, term: string): string {
  const id = idIn(term);
  if (id === undefined) return term;
  const fn = functionWithId(run, id);
  return fn === NONE ? `${id.replace(/#\d+$/, "")} (not in this run)` : functionName(run, fn);
}

export interface Matches {
  frames: Uint8Array;
  /** Why the term is not a valid pattern. */
  problem?: string;
}

/** The frames at "FILE:LINE", as the page and the command line name a line or a range. */
function framesAtLine(run: Run, term: string): Uint8Array | undefined {
  const [, name, line] = /^(.+?):(\d+)(?::[\d:-]*)?$/s.exec(term.trim().toLowerCase()) ?? [];
  if (!name) return undefined;
  const inFile = run.header.files.map((path) => path.toLowerCase().endsWith(name));
  const { ranges, frames } = run;
  const marked = markFrames(
    run,
    (frame) =>
      inFile[ranges.file[frames.range[frame]]] === true && ranges.line[frames.range[frame]] === Number(line),
  );
  return marked.includes(1) ? marked : undefined;
}

export function framesOfTerm(run: Run, term: string): Matches {
  const id = idIn(term);
  if (id !== undefined) {
    const fn = functionWithId(run, id);
    return { frames: markFrames(run, (frame) => fn !== NONE && run.frames.function[frame] === fn) };
  }
  const { names, modules, files } = run.header;
  const { finds, problem } = searchFor(term, names.concat(modules, files));
  const atLine = framesAtLine(run, term);
  return {
    frames: framesMatching(run, finds).map((found, frame) => found || (atLine?.[frame] ?? 0)),
    problem,
  };
}

export const termsOf = (link: Link, filter: FilterName): string[] => link[filter]?.split(SEPARATOR) ?? [];

export function addTerm(link: Link, filter: FilterName, term: string): void {
  go({ [filter]: [...new Set([...termsOf(link, filter), term])].join(SEPARATOR), search: undefined });
}

export function removeTerm(link: Link, filter: FilterName, term: string): void {
  go({
    [filter]: termsOf(link, filter)
      .filter((other) => other !== term)
      .join(SEPARATOR),
  });
}
