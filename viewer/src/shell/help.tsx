import { useRef } from "preact/hooks";
import { useKeys } from "./keys";

/** The keys, separated by spaces, and what they do. */
export type Shortcut = readonly [keys: string, meaning: string];
export type Shortcuts = Readonly<Record<string, readonly Shortcut[]>>;

const EVERYWHERE: Shortcuts = {
  Everywhere: [
    ["1 … 9", "Go to a tab"],
    ["Alt+←", "Go back"],
    ["t", "Light or dark"],
    ["?", "Show this sheet"],
  ],
  "Tables and trees": [
    ["↑ ↓", "Move"],
    ["Home End", "First or last row"],
    ["← →", "Close or open a branch"],
    ["Enter", "Select"],
  ],
};

export function Help({ shortcuts }: { shortcuts?: Shortcuts }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = () => dialog.current?.showModal();
  useKeys({ "?": open });
  return (
    <>
      <button type="button" class="icon" aria-label="Keyboard shortcuts" title="Keys (?)" onClick={open}>
        ?
      </button>
      <dialog ref={dialog} class="help" aria-label="Keyboard shortcuts">
        <div class="toolbar">
          <h2>Keyboard shortcuts</h2>
          <button type="button" class="push" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </div>
        <div class="help-groups">
          {Object.entries({ ...EVERYWHERE, ...shortcuts }).map(([title, list]) => (
            <section key={title}>
              <h3>{title}</h3>
              <dl>
                {list.map(([keys, meaning]) => (
                  <div key={keys}>
                    <dt>{keys.split(" ").map((key) => (key === "…" ? key : <kbd key={key}>{key}</kbd>))}</dt>
                    <dd>{meaning}</dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </div>
      </dialog>
    </>
  );
}
