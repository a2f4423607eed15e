import { useRef } from "preact/hooks";

/** A press that moves no further than this many pixels is a click. */
export const SLACK = 4;

interface Point {
  x: number;
  y: number;
}

/** One step of a drag, in pixels. Two fingers also spread by a `factor`, about a point of the element. */
export interface Move extends Point {
  factor: number;
  about: Point;
}

export interface Drag {
  /** Whether the present or last press has been more than a click. */
  moved: boolean;
  press(event: PointerEvent): void;
  /** Undefined unless the event is a part of a drag. */
  move(event: PointerEvent): Move | undefined;
  release(event: PointerEvent): void;
}

function gripOf(points: Map<number, Point>): Point & { spread: number } {
  const [a, b = a] = points.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

function newDrag(): Drag {
  const points = new Map<number, Point>();
  const drag: Drag = {
    moved: false,
    press({ button, isPrimary, pointerId, clientX, clientY, currentTarget }) {
      if (button !== 0) return;
      if (isPrimary) points.clear();
      drag.moved = !isPrimary;
      points.set(pointerId, { x: clientX, y: clientY });
      (currentTarget as Element).setPointerCapture(pointerId);
    },
    move({ pointerId, clientX, clientY, currentTarget }) {
      const from = points.get(pointerId);
      if (!from) return undefined;
      drag.moved ||= Math.hypot(clientX - from.x, clientY - from.y) > SLACK;
      if (!drag.moved) return undefined;
      const before = gripOf(points);
      const after = gripOf(points.set(pointerId, { x: clientX, y: clientY }));
      const { left, top } = (currentTarget as Element).getBoundingClientRect();
      const about = { x: before.x - left, y: before.y - top };
      return { x: after.x - before.x, y: after.y - before.y, factor: after.spread / before.spread, about };
    },
    release: ({ pointerId }) => void points.delete(pointerId),
  };
  return drag;
}

/** Follows a mouse, a finger or a pinch. Give it the element's pointerdown, pointermove and lostpointercapture. */
export const useDrag = (): Drag => useRef(newDrag()).current;
