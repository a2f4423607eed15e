// What the user searches for or filters by. A term is text to find, /a regular expression/, or "fn:ID" for
// exactly one function.
import { go, type Link } from "../shell/link";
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

const functionIn = (run: Run, term: string) =>
  term.startsWith(FUNCTION) ? functionWithId(run, term.slice(FUNCTION.length)) : NONE;

export function termName(run: Run, term: string): string {
  const fn = functionIn(run, term);
  return fn === NONE ? term : functionName(run, fn);
}

function textTest(term: string): (text: string) => boolean {
  try {
    const pattern = /^\/.+\/$/s.test(term) ? new RegExp(term.slice(1, -1)) : undefined;
    if (pattern) return (text) => pattern.test(text);
  } catch {
    // Half typed, or a path: look for it as it stands.
  }
  const lower = term.toLowerCase();
  return (text) => text.toLowerCase().includes(lower);
}

export function framesOfTerm(run: Run, term: string): Uint8Array {
  const fn = functionIn(run, term);
  if (fn === NONE) return framesMatching(run, textTest(term));
  return markFrames(run, (frame) => run.frames.function[frame] === fn);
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
