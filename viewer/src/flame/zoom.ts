import { clamp } from "../ui/size";
import type { Span } from "./layout";

/** Past this, doubles no longer place a box to the pixel. */
const DEEPEST_ZOOM = 1e-10;

/** The nearest span that lies within the whole. */
export function within({ from, to }: Span, total: number): Span {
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

/** Moves from one span to another over a moment. Returns the function that stops it. */
export function glide(start: Span, end: Span, show: (span: Span) => void): () => void {
  const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 180;
  const began = performance.now();
  let request = 0;
  const step = () => {
    const left = Math.max(0, 1 - (performance.now() - began + 1) / duration) ** 3;
    show({ from: end.from + (start.from - end.from) * left, to: end.to + (start.to - end.to) * left });
    if (left > 0) request = requestAnimationFrame(step);
  };
  step();
  return () => cancelAnimationFrame(request);
}
