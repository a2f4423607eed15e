// What the text of a search field means, on every page.

export interface Search {
  finds(text: string): boolean;
  /** Why the text is not a pattern, if it finds nothing as plain text either. */
  problem?: string;
}

/** JavaScript's /pattern/flags, and the (?flags)pattern that the command line takes. */
const PATTERN_FORMS = [/^\/(?<source>.+)\/(?<flags>[gims]*)$/s, /^\(\?(?<flags>[ims]+)\)(?<source>.+)$/s];

/** The reason, if it is not valid. */
function compiled(source: string, flags: string): RegExp | string {
  try {
    return new RegExp(source, flags.replace("g", ""));
  } catch (error) {
    return (error as Error).message.replace(/^.*: /s, "").toLowerCase();
  }
}

/**
 * Plain text is found in any case. Names such as `[.data.frame` look like patterns, so text without the marks of
 * a pattern is tried as one only when none of the names `among` has it. An empty search finds everything.
 */
export function searchFor(typed: string, among: readonly string[]): Search {
  const wanted = typed.trim();
  const lower = wanted.toLowerCase();
  const plain: Search = { finds: (text) => text.toLowerCase().includes(lower) };
  const marked = PATTERN_FORMS.map((form) => form.exec(wanted)?.groups).find(Boolean);
  const pattern = marked ? compiled(marked.source, marked.flags) : compiled(wanted, "i");
  if (typeof pattern === "string") {
    return among.some(plain.finds) ? plain : { ...plain, problem: `Not a valid pattern: ${pattern}` };
  }
  // As a pattern, an operator such as || would find every name.
  if (!marked && (pattern.test("") || among.some(plain.finds))) return plain;
  return { finds: (text) => pattern.test(text) };
}
