import type { ComponentChildren } from "preact";
import { useKeys } from "../shell/keys";
import { go, useLink } from "../shell/link";

export interface Tab {
  id: string;
  label: string;
  render(): ComponentChildren;
}

interface Props {
  /** Those that are false are left out. The first is the default. */
  tabs: readonly (Tab | false)[];
  /** Shown at the right of the tabs, such as crumbs. */
  children?: ComponentChildren;
}

/** The body of a page. The chosen tab is the fragment's "tab". */
export function Tabs({ tabs, children }: Props) {
  const shown = tabs.filter((tab) => tab !== false);
  const link = useLink();
  const chosen = shown.find(({ id }) => id === link.tab) ?? shown[0];
  useKeys(Object.fromEntries(shown.map(({ id }, index) => [index + 1, () => go({ tab: id })])));

  const step = ({ key }: KeyboardEvent) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const next = shown[(shown.indexOf(chosen) + (key === "ArrowLeft" ? shown.length - 1 : 1)) % shown.length];
    go({ tab: next.id });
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
              onClick={() => go({ tab: id })}
            >
              {label}
            </button>
          ))}
        </div>
        {children}
      </div>
      <div class="fill" role="tabpanel" key={chosen.id} aria-labelledby={`tab-${chosen.id}`}>
        {chosen.render()}
      </div>
    </main>
  );
}
