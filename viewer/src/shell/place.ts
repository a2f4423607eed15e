// What the page shows lives in the URL's fragment, so that Back works and a link points at a place.
import { Store, useStore } from "./store";

/** "doc" is the index of the document and "tab" its tab; the other keys belong to its page. */
export type Place = Readonly<Record<string, string | undefined>>;
/** An undefined or empty value removes its key. */
export type Changes = Readonly<Record<string, string | number | undefined>>;

const parse = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const place = new Store(parse());
addEventListener("hashchange", () => {
  place.set(parse());
  tellEmbedder(place.value);
});

/** Lets an editor that shows the report in a frame follow the selected line. */
function tellEmbedder({ file, line }: Place): void {
  if (parent !== window && file && line)
    parent.postMessage({ source: "spent", file, line: Number(line) }, "*");
}

export const usePlace = (): Place => useStore(place);

function fragment(values: Changes): string {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(entries.map(([key, value]) => [key, String(value)]))}`;
}

/** The href of the present place with some changes. */
export const linkTo = (changes: Changes): string => fragment({ ...place.value, ...changes });

/** The href of a place in another document. Nothing of the present place is kept. */
export const linkToDocument = (index: number, start: Changes = {}): string =>
  fragment({ doc: index || undefined, ...start });

/** Use "replace" for steps that Back should pass over, such as each letter typed. */
export function go(changes: Changes, step: "push" | "replace" = "push"): void {
  const target = linkTo(changes);
  if (target === linkTo({})) return;
  if (step === "push") location.assign(target);
  else location.replace(target);
  place.set(parse());
}
