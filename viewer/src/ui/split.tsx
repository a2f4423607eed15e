import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { clamp } from "./size";

interface Props {
  /** Names the divider, and remembers its position when the tab changes. */
  label: string;
  /** "column" puts the first pane above the second. */
  direction: "row" | "column";
  /** The first pane's share at the start. */
  initial?: number;
  children: [ComponentChildren, ComponentChildren];
}

const KEY_STEPS: Record<string, number> = {
  ArrowUp: -0.05,
  ArrowLeft: -0.05,
  ArrowDown: 0.05,
  ArrowRight: 0.05,
};
const remembered = new Map<string, number>();

/** Two panes with a divider to drag. */
export function Split({ label, direction, initial = 0.5, children }: Props) {
  const [chosen, setChosen] = useState(remembered.get(label));
  const first = chosen ?? initial;
  const whole = useRef<HTMLDivElement>(null);
  const move = (to: number) => {
    remembered.set(label, clamp(to, 0.1, 0.9));
    setChosen(remembered.get(label));
  };
  const drag = (event: PointerEvent) => {
    if (!whole.current || !(event.currentTarget as Element).hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = whole.current.getBoundingClientRect();
    move(direction === "row" ? (event.clientX - left) / width : (event.clientY - top) / height);
  };
  return (
    <div ref={whole} class="split" style={{ flexDirection: direction }}>
      <div class="fill" style={{ flexGrow: first }}>
        {children[0]}
      </div>
      <div
        class="divider"
        role="separator"
        tabIndex={0}
        aria-label={label}
        aria-orientation={direction === "row" ? "vertical" : "horizontal"}
        aria-valuenow={Math.round(first * 100)}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={drag}
        onKeyDown={({ key }) => key in KEY_STEPS && move(first + KEY_STEPS[key])}
      />
      <div class="fill" style={{ flexGrow: 1 - first }}>
        {children[1]}
      </div>
    </div>
  );
}
