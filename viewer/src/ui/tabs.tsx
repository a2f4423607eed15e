import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useKeys } from "../shell/keys";
import { go, useLink } from "../shell/link";

export interface Tab {
  id: string;
  label: string;
  render(): ComponentChildren;
}

interface Props {
  /** Those that are false are left out. */
  tabs: readonly (Tab | false)[];
  /** The id of the tab to open on, if not the first. */
  initial?: string;
  /** Shown at the right of the tabs, such as crumbs. */
  children?: ComponentChildren;
}

/** The body of a page. The chosen tab is the fragment's "tab". */
export function Tabs({ tabs, initial, children }: Props) {
  const shown = tabs.filter((tab) => tab !== false);
  const link = useLink();
  const chosen = shown.find(({ id }) => id === (link.tab ?? initial)) ?? shown[0];
  const show = (tab: string) => tab !== chosen.id && go({ tab });

  // Whoever reaches a view by keyboard goes on with the arrow keys, so its table or graph takes the focus.
  const panel = useRef<HTMLDivElement>(null);
  const [entered, setEntered] = useState<object>();
  useLayoutEffect(() => {
    if (entered) panel.current?.querySelector<HTMLElement>('[tabindex="0"]:not(.divider)')?.focus();
  }, [entered]);
  const enter = (tab: Tab) => {
    show(tab.id);
    setEntered({});
  };
  useKeys(Object.fromEntries(shown.map((tab, index) => [index + 1, () => enter(tab)])));

  const step = ({ key }: KeyboardEvent) => {
    if (key === "ArrowDown") enter(chosen);
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const next = shown[(shown.indexOf(chosen) + (key === "ArrowLeft" ? shown.length - 1 : 1)) % shown.length];
    show(next.id);
    document.getElementById(`tab-${next.id}`)?.focus();
  };

  return (
    <main class="fill">
      <div class="tab-bar">
        <div role="tablist" aria-label="Views" onKeyDown={step}>
          {shown.map(({ id, label }) => (
            <button
              type="button"
              role="tab"
              key={id}
              id={`tab-${id}`}
              aria-selected={id === chosen.id}
              tabIndex={id === chosen.id ? 0 : -1}
              onClick={() => show(id)}
            >
              {label}
            </button>
          ))}
        </div>
        {children}
      </div>
      <div ref={panel} class="fill" role="tabpanel" key={chosen.id} aria-labelledby={`tab-${chosen.id}`}>
        {chosen.render()}
      </div>
    </main>
  );
}
