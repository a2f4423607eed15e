import { type ComponentChildren, Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { jumps } from "../shell/link";
import { Store, useStore } from "../shell/store";

interface Point {
  clientX: number;
  clientY: number;
}

const GAP = 14;
const shown = new Store<{ x: number; y: number; content: ComponentChildren } | undefined>(undefined);

export const showTooltip = ({ clientX, clientY }: Point, content: ComponentChildren): void =>
  shown.set({ x: clientX, y: clientY, content });
export const hideTooltip = (): void => shown.set(undefined);

// What was under the pointer may be gone, and then it never hears that the pointer left.
jumps.subscribe(hideTooltip);

/** The page's one tooltip. */
export function Tooltip() {
  const tip = useStore(shown);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!tip || !box.current) return;
    const beside = (at: number, size: number, room: number) =>
      at + GAP + size < room ? at + GAP : Math.max(0, at - GAP - size);
    const left = beside(tip.x, box.current.offsetWidth, innerWidth);
    const top = beside(tip.y, box.current.offsetHeight, innerHeight);
    box.current.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
  });
  return tip ? (
    <div ref={box} class="tooltip" role="tooltip">
      {tip.content}
    </div>
  ) : null;
}

export type Figure = readonly [label: string, value: ComponentChildren];

/** Labelled values, for a tooltip or a side panel. Those that are false are left out. */
export function Figures({ rows }: { rows: readonly (Figure | false)[] }) {
  return (
    <dl class="figures">
      {rows
        .filter((row) => row !== false)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
