import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { go, useDraggedKey } from "../shell/link";
import { clamp } from "../ui/size";
import type { Span } from "./layout";
import { ROW } from "./metrics";

/** Past this, doubles are too coarse to position a box to the pixel. */
const DEEPEST_ZOOM = 1e-10;

/** The nearest span that lies within the whole. */
function within({ from, to }: Span, total: number): Span {
  const size = clamp(to - from, total * DEEPEST_ZOOM, total);
  const start = clamp(from, 0, total - size);
  return { from: start, to: start + size };
}

/** Scales a span about a point, given as a fraction of its width. */
export function zoomed({ from, to }: Span, factor: number, about: number): Span {
  const size = to - from;
  const start = from + size * about * (1 - factor);
  return { from: start, to: start + size * factor };
}

export function panned({ from, to }: Span, fraction: number): Span {
  const distance = (to - from) * fraction;
  return { from: from + distance, to: to + distance };
}

/** What the wheel makes of a span, or undefined if it is left to scroll, as it does by itself where it can. */
export function wheeled(span: Span, event: WheelEvent, width: number, canScroll: boolean): Span | undefined {
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : ROW;
  const [across, down] = [event.deltaX * pixels, event.deltaY * pixels];
  const sideways = Math.abs(across) > Math.abs(down);
  if (canScroll && !sideways && !event.ctrlKey && !event.metaKey && !event.shiftKey) return undefined;
  event.preventDefault();
  return sideways || event.shiftKey
    ? panned(span, (sideways ? across : down) / width)
    : zoomed(span, Math.exp(down / 400), event.offsetX / width);
}

/** Moves from one span to another over a moment, and shows undefined at the end. Returns the function that stops it. */
function glide(start: Span, end: Span, show: (span: Span | undefined) => void): () => void {
  const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 180;
  const began = performance.now();
  let request = 0;
  const step = () => {
    const left = Math.max(0, 1 - (performance.now() - began + 1) / duration) ** 3;
    if (left === 0) return show(undefined);
    show({ from: end.from + (start.from - end.from) * left, to: end.to + (start.to - end.to) * left });
    request = requestAnimationFrame(step);
  };
  step();
  return () => {
    cancelAnimationFrame(request);
    show(undefined);
  };
}

/** In the link a span is "FROM-TO", as fractions of the whole, to well under a pixel. */
function textOf(span: Span, total: number): string | undefined {
  const { from, to } = within(span, total);
  const size = (to - from) / total;
  const digits = 4 + Math.ceil(-Math.log10(size));
  return size > 0.9999 ? undefined : [from, to].map((edge) => (edge / total).toFixed(digits)).join("-");
}

function spanIn(text: string | undefined, total: number): Span {
  const [from, to] = text?.split("-").map((fraction) => Number(fraction) * total) ?? [];
  return from < to ? within({ from, to }, total) : { from: 0, to: total };
}

export interface Zoom {
  span: Span;
  /** For each step of a drag, the wheel or a held key. */
  move(span: Span): void;
  glideTo(span: Span): void;
}

/** The stretch of a graph that is in sight, kept in the link under `key`. */
export function useZoom(total: number, key = "zoom"): Zoom {
  const [text, moveTo] = useDraggedKey(key);
  const [gliding, setGliding] = useState<Span>();
  const linked = useMemo(() => spanIn(text, total), [text, total]);
  const stop = useRef(() => {});
  useLayoutEffect(() => () => stop.current(), [total]);
  const span = gliding ?? linked;
  return {
    span,
    move(next) {
      stop.current();
      moveTo(textOf(next, total));
    },
    glideTo(next) {
      stop.current();
      stop.current = glide(span, within(next, total), setGliding);
      go({ [key]: textOf(next, total) });
    },
  };
}
