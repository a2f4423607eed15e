// What the page shows lives in the URL's fragment, so that Back works and a view can be sent as a link.
import { Store, useStore } from "./store";

/** "doc" is the index of the document and "tab" its tab; the other keys belong to its page. */
export type Link = Readonly<Record<string, string | undefined>>;
/** An undefined or empty value removes its key. */
export type Changes = Readonly<Record<string, string | number | undefined>>;

const parse = (): Link => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const link = new Store(parse());
addEventListener("hashchange", () => {
  link.set(parse());
  tellEmbedder(link.value);
});

/** Lets an editor that shows the report in a frame follow the selected line. */
function tellEmbedder({ file, line }: Link): void {
  if (parent !== window && file && line)
    parent.postMessage({ source: "spent", file, line: Number(line) }, "*");
}

export const useLink = (): Link => useStore(link);

function fragment(values: Changes): string {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(entries.map(([key, value]) => [key, String(value)]))}`;
}

/** The href of the present view with some changes. */
export const linkTo = (changes: Changes): string => fragment({ ...link.value, ...changes });

/** The href of a view of another document. Nothing of the present link is kept. */
export const linkToDocument = (index: number, start: Changes = {}): string =>
  fragment({ doc: index || undefined, ...start });

/** Use "replace" for steps that Back should pass over, such as each letter typed. */
export function go(changes: Changes, step: "push" | "replace" = "push"): void {
  const target = linkTo(changes);
  if (target === linkTo({})) return;
  if (step === "push") location.assign(target);
  else location.replace(target);
  link.set(parse());
}
