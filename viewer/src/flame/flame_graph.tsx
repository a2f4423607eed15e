import "./flame.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useTheme } from "../shell/theme";
import { useDrag } from "../ui/drag";
import { clamp, useSize } from "../ui/size";
import { hideTooltip, showTooltip } from "../ui/tooltip";
import { countOf } from "../ui/units";
import { MOVES, STEPS } from "./keys";
import { type Box, type FlameTree, Layout, type Span } from "./layout";
import { AXIS, ROW } from "./metrics";
import { boxesInSight, type Look, paint } from "./paint";
import { rowBelowWrappers, widestBox } from "./rows";
import { panned, useZoom, wheeled, zoomed } from "./zoom";

export { FLAME_SHORTCUTS } from "./keys";

interface Props<Node> extends Look<Node> {
  label: string;
  /** The graph opens anew when this changes identity, so keep it in useMemo. */
  tree: FlameTree<Node>;
  /** Its first rows are what ran, and so no wrappers to open below. */
  inverted?: boolean;
  isOwnCode?(node: Node): boolean;
  /** What is searched for or selected. The graph scrolls to it when this changes identity. */
  sought?(node: Node): boolean;
  tooltip(node: Node): ComponentChildren;
  /** Each gets undefined for the background. */
  onSelect?(node: Node | undefined): void;
  onHover?(node: Node | undefined): void;
}

/** A narrower box is easily overlooked. */
const NOTICEABLE = 4;

/** Frames hang from the top. A drag pans, and a double click zooms to a frame. */
export function FlameGraph<Node>(props: Props<Node>) {
  const { tree, sought, onSelect, onHover } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const [cursor, setCursor] = useState<Box<Node>>();
  const clicked = useRef<Box<Node>>();
  useTheme();

  const whole = { from: 0, to: tree.total || 1 };
  const layout = useMemo(() => new Layout(tree), [tree]);
  const { span, move, glideTo } = useZoom(whole.to);
  const scene = { layout, span, width, height, scrollTop, cursor };
  const drawn = useMemo(
    () => (width > 0 ? boxesInSight(scene) : []),
    [layout, span, width, height, scrollTop],
  );
  useLayoutEffect(() => {
    if (canvas.current && width > 0) paint(canvas.current, scene, drawn, props);
  });

  const rows = Math.floor((height - AXIS) / ROW);
  const scrollTo = (top: number) => {
    scroller.current?.scrollTo(0, top);
    setScrollTop(scroller.current?.scrollTop ?? 0);
  };
  useLayoutEffect(() => {
    setCursor(undefined);
    scrollTo(props.inverted ? 0 : ROW * rowBelowWrappers(layout, rows, props.isOwnCode));
    return hideTooltip;
  }, [layout, width > 0]);
  useLayoutEffect(() => {
    if (!sought || width === 0) return;
    const inSight = boxesInSight({ ...scene, scrollTop: scroller.current?.scrollTop ?? 0 }).some(
      ({ box, y, width }) =>
        sought(box.node) &&
        (box === clicked.current ||
          box === cursor ||
          (width >= NOTICEABLE && y >= AXIS && y + ROW <= height)),
    );
    const box = inSight ? undefined : widestBox(layout, span, sought);
    if (box) scrollTo(ROW * (box.depth - Math.floor(rows / 3)));
  }, [layout, sought, width > 0]);

  const jump = (next: Span) => {
    hideTooltip();
    move(next);
  };
  const zoomTo = (box: Box<Node> | undefined) => {
    const margin = box ? (box.end - box.start) * 0.02 : 0;
    glideTo(box ? { from: box.start - margin, to: box.end + margin } : whole);
  };
  const boxAt = ({ offsetX, offsetY }: MouseEvent) =>
    drawn.find(
      ({ x, y, width }) =>
        offsetY >= Math.max(y, AXIS) && offsetY < y + ROW && offsetX >= x && offsetX < x + width,
    )?.box;

  const drag = useDrag();
  const pointed = useRef(false);
  const onPointerMove = (event: PointerEvent) => {
    pointed.current ||= event.movementX !== 0 || event.movementY !== 0;
    const step = drag.move(event);
    if (step) {
      scroller.current?.scrollBy(0, -step.y);
      return jump(panned(zoomed(span, 1 / step.factor, step.about.x / width), -step.x / width));
    }
    const box = event.pointerType === "touch" ? undefined : boxAt(event);
    if (box) showTooltip(event, props.tooltip(box.node));
    else hideTooltip();
    onHover?.(box?.node);
  };
  const onWheel = (event: WheelEvent) => {
    // Inside another page, the graph may only have scrolled under a still pointer.
    if (window !== window.top && !pointed.current) return;
    const next = wheeled(span, event, width, tree.depth > rows);
    if (next) jump(next);
    else hideTooltip();
  };
  const leave = () => {
    hideTooltip();
    onHover?.(undefined);
  };

  const moveCursor = (box: Box<Node> | undefined) => {
    if (!box || !scroller.current) return;
    setCursor(box);
    const outside = box.end <= span.from || box.start >= span.to;
    const shift = outside ? Math.min(0, box.start - span.from) + Math.max(0, box.end - span.to) : 0;
    if (outside) move({ from: span.from + shift, to: span.to + shift });
    const top = clamp(scrollTop, (box.depth + 1) * ROW + AXIS - height, box.depth * ROW);
    scrollTo(top);
    const frame = scroller.current.getBoundingClientRect();
    const across = clamp((box.start - span.from - shift) / (span.to - span.from), 0, 1) * width;
    showTooltip(
      { clientX: frame.left + across, clientY: frame.top + AXIS + (box.depth + 0.5) * ROW - top },
      props.tooltip(box.node),
    );
    onHover?.(box.node);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { key } = event;
    const [step, moved] = [STEPS[key], MOVES[key]?.(span)];
    if (step) moveCursor(cursor ? step(layout, cursor) : drawn[0]?.box);
    else if (moved) jump(moved);
    else if (key === "Enter") onSelect?.(cursor?.node);
    else if (key === "z" || key === "0") zoomTo(key === "z" ? cursor : undefined);
    else return;
    event.preventDefault();
  };

  const zoom = whole.to / (span.to - span.from);
  const above = Math.round(scrollTop / ROW);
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
          setCursor(undefined);
          leave();
        }}
      >
        <div style={{ height: Math.max(height, AXIS + tree.depth * ROW + 4) }}>
          <canvas
            ref={canvas}
            width={Math.round(width * devicePixelRatio)}
            height={Math.round(height * devicePixelRatio)}
            style={{ width, height }}
            onPointerDown={drag.press}
            onLostPointerCapture={drag.release}
            onPointerMove={onPointerMove}
            onPointerLeave={leave}
            onWheel={onWheel}
            onClick={(event) => {
              if (drag.moved || event.detail > 1) return;
              clicked.current = boxAt(event);
              onSelect?.(clicked.current?.node);
            }}
            onDblClick={(event) => zoomTo(boxAt(event))}
          />
        </div>
      </div>
      <span class="flame-speech" aria-live="polite">
        {cursor && props.name(cursor.node)}
      </span>
      {above > 0 && (
        <button type="button" class="flame-above" onClick={() => scrollTo(0)}>
          ↑ {countOf(above, "row")} above
        </button>
      )}
      {zoom > 1.001 && (
        <button type="button" class="flame-reset" onClick={() => zoomTo(undefined)}>
          Reset zoom <span class="muted">{zoom.toFixed(zoom < 10 ? 1 : 0)}×</span>
        </button>
      )}
    </div>
  );
}
