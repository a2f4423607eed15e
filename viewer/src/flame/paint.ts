import { cssValue } from "../shell/theme";
import { formatTick, tickSteps } from "../ui/ticks";
import type { Box, Layout, Span } from "./layout";
import { AXIS, ROW } from "./metrics";

const PADDING = 4;

/** "dim" fades what a search missed, "lit" outlines what is related to the pointer, "selected" more so. */
export type Emphasis = "dim" | "lit" | "selected" | undefined;

export interface Look<Node> {
  name(node: Node): string;
  /** Any CSS colour on which the label can be read. */
  colour(node: Node): string;
  /** The label's colour, where it is not the theme's text. */
  ink?(node: Node): string | undefined;
  emphasis?(node: Node): Emphasis;
  /** The unit of the tree's sizes, for the axis. */
  unit: string;
}

export interface Scene<Node> {
  layout: Layout<Node>;
  span: Span;
  width: number;
  height: number;
  scrollTop: number;
  cursor?: Box<Node>;
}

/** A box as it was last drawn, in CSS pixels. */
export interface Drawn<Node> {
  box: Box<Node>;
  x: number;
  y: number;
  width: number;
}

export function boxesInSight<Node>({ layout, span, width, height, scrollTop }: Scene<Node>): Drawn<Node>[] {
  const scale = width / (span.to - span.from);
  const firstRow = Math.floor(scrollTop / ROW);
  const drawn: Drawn<Node>[] = [];
  layout.visit(span, width, Math.ceil((scrollTop + height - AXIS) / ROW), (box) => {
    if (box.depth < firstRow) return;
    const x = Math.max(0, (box.start - span.from) * scale);
    const right = Math.min(width, (box.end - span.from) * scale);
    drawn.push({ box, x, y: AXIS + box.depth * ROW - scrollTop, width: Math.max(1, right - x) });
  });
  return drawn;
}

/** Measures in CSS pixels, and has the labels' font. */
export function clearedContext(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
): CanvasRenderingContext2D {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = `11.5px ${cssValue("--sans")}`;
  context.textBaseline = "middle";
  return context;
}

export function paint<Node>(
  canvas: HTMLCanvasElement,
  scene: Scene<Node>,
  drawn: Drawn<Node>[],
  look: Look<Node>,
): void {
  const context = clearedContext(canvas, scene.width, scene.height);
  const snap = (position: number) => Math.round(position * devicePixelRatio) / devicePixelRatio;
  const [text, accent] = [cssValue("--text"), cssValue("--accent")];

  for (const { box, x, y, width } of drawn) {
    const emphasis = box === scene.cursor ? "selected" : look.emphasis?.(box.node);
    const left = snap(x);
    const inner = Math.max(1, snap(x + width) - left - (width > 3 ? 1 : 0));
    context.globalAlpha = emphasis === "dim" ? 0.25 : 1;
    context.fillStyle = look.colour(box.node);
    context.fillRect(left, y, inner, ROW - 1);
    if (inner > 24) {
      context.fillStyle = (emphasis !== "dim" && look.ink?.(box.node)) || text;
      context.globalAlpha = emphasis === "dim" ? 0.55 : 1;
      context.fillText(
        fitted(context, look.name(box.node), inner - 2 * PADDING),
        left + PADDING,
        y + ROW / 2,
      );
    }
    if (emphasis === "lit" || emphasis === "selected") {
      const line = emphasis === "selected" && inner > 4 ? 2 : 1;
      context.lineWidth = line;
      context.strokeStyle = box === scene.cursor ? accent : text;
      context.strokeRect(left + line / 2, y + line / 2, inner - line, ROW - 1 - line);
    }
  }
  context.globalAlpha = 1;
  const origin = scene.layout.tree.origin ?? 0;
  paintAxis(context, { from: origin + scene.span.from, to: origin + scene.span.to }, scene.width, look.unit);
}

/** The name, shortened in the middle if it has to be. */
export function fitted(context: CanvasRenderingContext2D, name: string, room: number): string {
  const width = context.measureText(name).width;
  if (width <= room) return name;
  for (let kept = Math.floor((name.length * room) / width) - 1; kept >= 2; kept -= 1 + (kept >> 4)) {
    const tail = kept < 10 ? 0 : kept >> 1;
    const short = `${name.slice(0, kept - tail)}…${name.slice(name.length - tail)}`;
    if (context.measureText(short).width <= room) return short;
  }
  return "";
}

export function paintAxis(
  context: CanvasRenderingContext2D,
  { from, to }: Span,
  width: number,
  unit: string,
): void {
  context.clearRect(0, 0, width, AXIS);
  const scale = width / (to - from);
  const step = tickSteps(unit).find((step) => step * scale >= 100) ?? to;
  // Far into a long profile three figures cannot tell the ticks apart, so they count from the first.
  const first = Math.ceil(from / step);
  const relative = first > 90;
  for (let tick = first; tick * step < to && tick < first + 100; tick++) {
    const x = Math.round((tick * step - from) * scale);
    const offset = relative && tick > first;
    context.fillStyle = cssValue("--border-strong");
    context.fillRect(x, 5, 1, AXIS - 6);
    context.fillStyle = cssValue("--muted");
    const label = offset ? `+${formatTick((tick - first) * step, unit)}` : formatTick(tick * step, unit);
    if (x + 5 + context.measureText(label).width < width) context.fillText(label, x + 5, AXIS / 2 + 1);
  }
}
