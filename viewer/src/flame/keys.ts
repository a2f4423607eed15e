import type { Shortcut } from "../shell/help";
import type { Box, Layout, Span } from "./layout";
import { panned, zoomed } from "./zoom";

export const FLAME_SHORTCUTS: readonly Shortcut[] = [
  ["← ↑ ↓ →", "Move between frames"],
  ["Enter", "Select the frame"],
  ["z", "Zoom to it (or double-click)"],
  ["+ -", "Zoom (or Ctrl and the wheel)"],
  ["a d", "Pan (or drag)"],
  ["0", "Show everything"],
];

/** Where each arrow key leads from a frame. */
export const STEPS: Record<
  string,
  (<Node>(layout: Layout<Node>, box: Box<Node>) => Box<Node> | undefined) | undefined
> = {
  ArrowUp: (_, box) => box.parent,
  ArrowDown: (layout, box) => layout.children(box)[0],
  ArrowLeft: (layout, box) => layout.siblings(box)[layout.siblings(box).indexOf(box) - 1],
  ArrowRight: (layout, box) => layout.siblings(box)[layout.siblings(box).indexOf(box) + 1],
};

/** What each key makes of the span in sight. */
export const MOVES: Record<string, ((span: Span) => Span) | undefined> = {
  "+": (span) => zoomed(span, 0.5, 0.5),
  "=": (span) => zoomed(span, 0.5, 0.5),
  "-": (span) => zoomed(span, 2, 0.5),
  a: (span) => panned(span, -0.2),
  d: (span) => panned(span, 0.2),
};
