import "./grid.css";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp, useSize } from "./size";

interface Props {
  label: string;
  role?: "grid" | "treegrid";
  class?: string;
  count: number;
  rowHeight: number;
  /** The CSS grid-template-columns of every row. */
  template: string;
  /** The grid scrolls sideways when it is narrower than this CSS length. */
  minWidth?: string;
  head: ComponentChildren;
  cells(index: number): ComponentChildren;
  rowAttributes?(index: number): JSX.HTMLAttributes<HTMLDivElement>;
  /** The row to bring into sight whenever this changes; negative for none. */
  reveal?: number;
  /** A click on a row, or Enter. */
  onActivate?(index: number): void;
  /** Any other key. Returns the row to move to if it was handled. */
  onKey?(key: string, index: number): number | undefined;
}

const HEAD_HEIGHT = 26;
/** Browsers cap an element's height, so beyond this a pixel of scrolling passes more than one of rows. */
const MAX_HEIGHT = 8_000_000;

/** Rows of one height, of which only those in sight exist. Tables, trees and source are built on it. */
export function Grid(props: Props) {
  const { count, rowHeight, reveal = -1 } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const room = Math.max(rowHeight, useSize(scroller).height - HEAD_HEIGHT);
  const measured = room > rowHeight;
  const [scrolled, setScrolled] = useState(0);
  const [wanted, setCursor] = useState(0);
  const cursor = Math.min(wanted, count - 1);

  const height = Math.min(count * rowHeight, MAX_HEIGHT);
  const speed = height > room ? (count * rowHeight - room) / (height - room) : 1;
  const scrollTop = clamp(scrolled, 0, height - room);
  const top = scrollTop * speed;
  const first = Math.max(0, Math.floor(top / rowHeight) - 4);
  const end = Math.min(count, Math.ceil((top + room) / rowHeight) + 4);

  const moveTo = (index: number, margin: number) => {
    setCursor(index);
    const at = index * rowHeight;
    if (!scroller.current || (at >= top && at + rowHeight <= top + room)) return;
    scroller.current.scrollTop = (at < top ? at - margin : at + rowHeight - room + margin) / speed;
    setScrolled(scroller.current.scrollTop);
  };
  // Scrolling away must not bring the row back.
  useLayoutEffect(() => {
    if (reveal >= 0 && measured) moveTo(reveal, (room - rowHeight) / 2);
  }, [reveal, measured]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== scroller.current || event.altKey || count === 0) return;
    const page = Math.floor(room / rowHeight);
    const steps: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -count,
      End: count,
    };
    if (event.key === "Enter") props.onActivate?.(cursor);
    const next = event.key in steps ? cursor + steps[event.key] : props.onKey?.(event.key, cursor);
    if (next === undefined) return;
    event.preventDefault();
    moveTo(clamp(next, 0, count - 1), 0);
  };

  const rows = Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: both roles are interactive
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: both roles support these
    <div
      ref={scroller}
      class={`grid ${props.class ?? ""} ${props.onActivate ? "clickable" : ""}`}
      role={props.role ?? "grid"}
      tabIndex={0}
      aria-label={props.label}
      aria-rowcount={count + 1}
      aria-activedescendant={cursor >= first && cursor < end ? `${id}-${cursor}` : undefined}
      style={{ "--columns": props.template, "--row": `${rowHeight}px`, "--width": props.minWidth ?? "0px" }}
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div class="grid-head" role="row" aria-rowindex={1} style={{ height: HEAD_HEIGHT }}>
        {props.head}
      </div>
      <div class="grid-body" role="rowgroup" style={{ height }}>
        {rows.map((index) => (
          <div
            key={index}
            id={`${id}-${index}`}
            role="row"
            aria-rowindex={index + 2}
            data-cursor={index === cursor || undefined}
            style={{ top: index * rowHeight - top + scrollTop }}
            onClick={({ target, detail }) => {
              setCursor(index);
              // A link in the row has a step of its own, and the second click of a double click would undo the first.
              if (detail < 2 && !(target as Element).closest("a")) props.onActivate?.(index);
            }}
            {...props.rowAttributes?.(index)}
          >
            {props.cells(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
