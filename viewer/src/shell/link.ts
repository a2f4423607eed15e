// What the page shows lives in the URL's fragment, so that Back works and a view can be sent as a link.
import { Store, useStore } from "./store";

/** "doc" is the index of the document and "tab" its tab; the other keys belong to its page. */
export type Link = Readonly<Record<string, string | undefined>>;
/** An undefined or empty value removes its key. */
export type Changes = Readonly<Record<string, string | number | undefined>>;

const parse = (): Link => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const link = new Store(parse());
/** What a drag or the wheel has changed, until it rests. */
const moving = new Store<Link | undefined>(undefined);
/** Changes at each step to another view, other than the end of a drag. */
export const jumps = new Store({});

addEventListener("hashchange", () => {
  if (fragment(parse()) !== fragment(link.value)) {
    moving.set(undefined);
    link.set(parse());
    jumps.set({});
  }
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

const dependents: [key: string, causes: readonly string[]][] = [];

/** Declares that a key loses its meaning when one of the causes changes, as a zoom does with the metric. */
export function dropOnChange(key: string, causes: readonly string[]): void {
  dependents.push([key, causes]);
}

/** The href of the present view with some changes. */
export function linkTo(changes: Changes): string {
  const changed = (key: string) => key in changes && String(changes[key] ?? "") !== (link.value[key] ?? "");
  const dropped = dependents.filter(([, causes]) => causes.some(changed)).map(([key]) => [key, undefined]);
  return fragment({ ...link.value, ...Object.fromEntries(dropped), ...changes });
}

/** The href of a view of another document. Nothing of the present link is kept. */
export const linkToDocument = (index: number, start: Changes = {}): string =>
  fragment({ doc: index || undefined, ...start });

let last: { gesture?: object; target?: string } = {};

function record(changes: Changes, gesture?: object): boolean {
  const [present, target] = [linkTo({}), linkTo(changes)];
  if (target === present) return false;
  if (gesture && gesture === last.gesture && present === last.target) location.replace(target);
  else location.assign(target);
  last = { gesture, target };
  link.set(parse());
  return true;
}

/** One step of Back. Changes in a row that pass the same `gesture`, such as the letters of a word, share a step. */
export function go(changes: Changes, gesture?: object): void {
  rest();
  if (record(changes, gesture)) jumps.set({});
}

const REST_MILLISECONDS = 400;
let timer: ReturnType<typeof setTimeout> | undefined;

function rest(): void {
  if (moving.value) record(moving.value);
  moving.set(undefined);
}

/**
 * A key that a drag or the wheel changes many times a second, which is more than browsers let their history take.
 * The caller sees each value at once, and the link gets the last one as one step.
 */
export function useDraggedKey(key: string): [string | undefined, (value: string | undefined) => void] {
  const move = (value: string | undefined) => {
    moving.set({ ...moving.value, [key]: value });
    clearTimeout(timer);
    timer = setTimeout(rest, REST_MILLISECONDS);
  };
  return [{ ...useLink(), ...useStore(moving) }[key], move];
}
