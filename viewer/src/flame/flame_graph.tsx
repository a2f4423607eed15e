import "./flame.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Shortcut } from "../shell/help";
import { useTheme } from "../shell/theme";
import { clamp, useSize } from "../ui/size";
import { hideTooltip, showTooltip } from "../ui/tooltip";
import { type Box, type FlameTree, Layout, type Span } from "./layout";
import { AXIS, ROW } from "./metrics";
import { boxesInSight, type Look, paint } from "./paint";
import { glide, panned, within, zoomed } from "./zoom";

interface Props<Node> extends Look<Node> {
  label: string;
  /** The zoom starts again when this changes identity, so keep it in useMemo. */
  tree: FlameTree<Node>;
  tooltip(node: Node): ComponentChildren;
  /** Each gets undefined for the background. */
  onSelect?(node: Node | undefined): void;
  onHover?(node: Node | undefined): void;
}

export const FLAME_SHORTCUTS: readonly Shortcut[] = [
  ["← ↑ ↓ →", "Move between frames"],
  ["Enter", "Select the frame"],
  ["z", "Zoom to it (or double-click)"],
  ["+ -", "Zoom (or the wheel)"],
  ["a d", "Pan (or drag)"],
  ["0", "Show everything"],
];

/** Frames hang from the top. The wheel zooms, a drag pans and a double click zooms to a frame. */
export function FlameGraph<Node>(props: Props<Node>) {
  const { tree, onSelect, onHover } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const [, redraw] = useState({});
  useTheme();

  const whole = { from: 0, to: tree.total || 1 };
  const view = useMemo(
    () => ({
      layout: new Layout(tree),
      span: { from: 0, to: tree.total || 1 },
      cursor: undefined as Box<Node> | undefined,
      stopGliding: () => {},
    }),
    [tree],
  );
  const { layout, span, cursor } = view;
  const drawn = useMemo(
    () => (width > 0 ? boxesInSight({ layout, span, width, height, scrollTop }) : []),
    [layout, span, width, height, scrollTop],
  );
  useLayoutEffect(() => {
    if (canvas.current && width > 0)
      paint(canvas.current, { ...view, width, height, scrollTop }, drawn, props);
  });
  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, 0);
    return () => {
      view.stopGliding();
      hideTooltip();
    };
  }, [view]);

  const show = (next: Span) => {
    view.span = within(next, whole.to);
    redraw({});
  };
  const jump = (next: Span) => {
    view.stopGliding();
    hideTooltip();
    show(next);
  };
  const zoomTo = (box: Box<Node> | undefined) => {
    const margin = box ? (box.end - box.start) * 0.02 : 0;
    const target = box ? { from: box.start - margin, to: box.end + margin } : whole;
    view.stopGliding();
    view.stopGliding = glide(view.span, within(target, whole.to), show);
  };
  const boxAt = ({ offsetX, offsetY }: MouseEvent) =>
    drawn.find(
      ({ x, y, width }) =>
        offsetY >= Math.max(y, AXIS) && offsetY < y + ROW && offsetX >= x && offsetX < x + width,
    )?.box;

  const drag = useRef({ x: 0, y: 0, moved: false, pointed: false }).current;
  const onPointerMove = (event: PointerEvent) => {
    drag.pointed ||= event.movementX !== 0 || event.movementY !== 0;
    const [across, down] = [drag.x - event.clientX, drag.y - event.clientY];
    if (canvas.current?.hasPointerCapture(event.pointerId) && (drag.moved || Math.hypot(across, down) > 4)) {
      Object.assign(drag, { x: event.clientX, y: event.clientY, moved: true });
      scroller.current?.scrollBy(0, down);
      jump(panned(view.span, across / width));
      return;
    }
    const box = boxAt(event);
    if (box) showTooltip(event, props.tooltip(box.node));
    else hideTooltip();
    onHover?.(box?.node);
  };
  const onWheel = (event: WheelEvent) => {
    // Inside another page, the graph may only have scrolled under a still pointer.
    if (window !== window.top && !drag.pointed) return;
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : ROW;
    const [across, down] = [event.deltaX * pixels, event.deltaY * pixels];
    if (event.shiftKey) scroller.current?.scrollBy(0, down || across);
    else if (Math.abs(across) > Math.abs(down)) jump(panned(view.span, across / width));
    else jump(zoomed(view.span, Math.exp(down / 400), event.offsetX / width));
  };
  const leave = () => {
    hideTooltip();
    onHover?.(undefined);
  };

  const moveCursor = (box: Box<Node> | undefined) => {
    if (!box || !scroller.current) return;
    view.cursor = box;
    const shift = Math.min(0, box.end - span.to) + Math.max(0, box.start - span.from);
    const outside = box.end <= span.from || box.start >= span.to;
    jump(outside ? { from: span.from + shift, to: span.to + shift } : span);
    const top = clamp(scrollTop, (box.depth + 1) * ROW + AXIS - height, box.depth * ROW);
    scroller.current.scrollTop = top;
    const frame = scroller.current.getBoundingClientRect();
    const across = clamp((box.start - view.span.from) / (span.to - span.from), 0, 1) * width;
    showTooltip(
      { clientX: frame.left + across, clientY: frame.top + AXIS + (box.depth + 0.5) * ROW - top },
      props.tooltip(box.node),
    );
    onHover?.(box.node);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = (next: (box: Box<Node>) => Box<Node> | undefined) => () =>
      moveCursor(cursor ? next(cursor) : layout.roots[0]);
    const beside = (offset: number) =>
      step((box) => layout.siblings(box)[layout.siblings(box).indexOf(box) + offset]);
    const actions: Record<string, (() => void) | undefined> = {
      ArrowUp: step((box) => box.parent),
      ArrowDown: step((box) => layout.children(box)[0]),
      ArrowLeft: beside(-1),
      ArrowRight: beside(1),
      Enter: () => onSelect?.(cursor?.node),
      z: () => zoomTo(cursor),
      0: () => zoomTo(undefined),
      "+": () => jump(zoomed(span, 0.5, 0.5)),
      "=": () => jump(zoomed(span, 0.5, 0.5)),
      "-": () => jump(zoomed(span, 2, 0.5)),
      a: () => jump(panned(span, -0.2)),
      d: () => jump(panned(span, 0.2)),
    };
    const action = event.altKey || event.ctrlKey || event.metaKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  };

  const zoom = whole.to / (span.to - span.from);
  return (
    <div class="fill flame">
      <div
        ref={scroller}
        class="flame-scroller"
        role="application"
        tabIndex={0}
        aria-label={props.label}
        onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
        onBlur={() => {
          view.cursor = undefined;
          redraw({});
          leave();
        }}
      >
        <div style={{ height: Math.max(height, AXIS + tree.depth * ROW + 4) }}>
          <canvas
            ref={canvas}
            width={Math.round(width * devicePixelRatio)}
            height={Math.round(height * devicePixelRatio)}
            style={{ width, height }}
            onPointerDown={(event) => {
              Object.assign(drag, { x: event.clientX, y: event.clientY, moved: false });
              event.currentTarget.setPointerCapture(event.pointerId);
            }}
            onPointerMove={onPointerMove}
            onPointerLeave={leave}
            onWheel={onWheel}
            onClick={(event) => !drag.moved && event.detail < 2 && onSelect?.(boxAt(event)?.node)}
            onDblClick={(event) => zoomTo(boxAt(event))}
          />
        </div>
      </div>
      <span class="flame-speech" aria-live="polite">
        {cursor && props.name(cursor.node)}
      </span>
      {zoom > 1.001 && (
        <button type="button" class="flame-reset" onClick={() => zoomTo(undefined)}>
          Reset zoom <span class="muted">{zoom.toFixed(zoom < 10 ? 1 : 0)}×</span>
        </button>
      )}
    </div>
  );
}
