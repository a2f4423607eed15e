import "./timeline.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { MOVES } from "../../flame/keys";
import type { Span } from "../../flame/layout";
import { AXIS } from "../../flame/metrics";
import { panned, useZoom, wheeled, zoomed } from "../../flame/zoom";
import type { Shortcut } from "../../shell/help";
import { go } from "../../shell/link";
import { useTheme } from "../../shell/theme";
import { useDrag } from "../../ui/drag";
import { clamp, useSize } from "../../ui/size";
import { hideTooltip, showTooltip } from "../../ui/tooltip";
import { capitalised, countOf, formatCount } from "../../ui/units";
import { NONE, type Run } from "../model";
import { withoutInternalFrames } from "../queries/filter";
import { functionOf, rangeOf } from "../queries/stacks";
import { clockOf } from "../queries/timeline";
import { deselecting, selectingFunction, selectingRange } from "../selection";
import type { View } from "../view";
import { ACTIVITIES, HeldBar, Legend } from "./held_bar";
import { paintTimeline, type Scene } from "./paint";
import { timelineEnd } from "./pixels";
import { pointedAt } from "./pointed";
import { RowLabel } from "./row_label";
import { rowsOf } from "./rows";

export const TIMELINE_SHORTCUTS: readonly Shortcut[] = [
  ["+ -", "Zoom (or Ctrl and the wheel)"],
  ["a d", "Pan (or Shift and the wheel)"],
  ["Enter", "Restrict every view to what is in sight (or drag)"],
  ["z", "Zoom to that stretch"],
  ["0", "Show everything"],
];

/** Samples without starts have only an order, which the flame graph shows. */
export const hasTimeline = (run: Run): boolean =>
  (run.has("sample.start") || run.header.holdsEvents) && clockOf(run) !== undefined;

export function Timeline({ view }: { view: View }) {
  const { run, link } = view;
  const stacks = link.internal ? view.stacks : withoutInternalFrames(view.stacks);
  const [scroller, frame] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const canvas = useRef<HTMLCanvasElement>(null);
  const [{ height }, { width }] = [useSize(scroller), useSize(frame)];
  const [scrollTop, setScrollTop] = useState(0);
  const [dragged, setDragged] = useState<Span>();
  const whole = { from: 0, to: timelineEnd(run) };
  const { span, move, glideTo } = useZoom(whole.to, "sight");

  const opened = link.calls ?? (run.header.tracks.length > 1 ? "none" : "0");
  const open = useMemo(() => new Set(opened.split(",").map(Number).filter(Number.isInteger)), [opened]);
  const rows = useMemo(() => rowsOf(stacks, open), [stacks, open]);
  const toggle = (track: number) =>
    go({
      calls:
        (open.has(track) ? [...open].filter((other) => other !== track) : [...open, track]).join() || "none",
    });
  const scene: Scene = {
    stacks,
    rows: rows.filter((row) => row.top + row.height > scrollTop && row.top < scrollTop + height),
    span,
    window: dragged ?? stacks.window,
    matches: view.matches,
    selectedFunction: view.selection.fn,
    width,
    height,
    scrollTop,
    theme: useTheme(),
  };
  useLayoutEffect(() => {
    if (canvas.current && width > 0) paintTimeline(canvas.current, scene);
  });
  useLayoutEffect(() => hideTooltip, []);

  const drag = useDrag();
  const pressedAt = useRef(0);
  const timeAt = (x: number) => span.from + clamp(x / width, 0, 1) * (span.to - span.from);
  const choose = ({ from, to }: Span) => from < to && go({ from: from.toFixed(3), to: to.toFixed(3) });
  const onPointerMove = (event: PointerEvent) => {
    const step = drag.move(event);
    const pointed = step ? undefined : pointedAt(scene, event.offsetX, event.offsetY);
    if (pointed && event.pointerType !== "touch") showTooltip(event, pointed.tooltip);
    else hideTooltip();
    if (!step) return;
    if (Number.isNaN(pressedAt.current))
      return move(panned(zoomed(span, 1 / step.factor, step.about.x / width), -step.x / width));
    const ends = [pressedAt.current, timeAt(event.offsetX)];
    setDragged({ from: Math.min(...ends), to: Math.max(...ends) });
  };
  const onClick = (event: MouseEvent) => {
    if (drag.moved) return;
    const node = pointedAt(scene, event.offsetX, event.offsetY)?.node;
    if (node === undefined) return go(deselecting(link));
    const fn = functionOf(stacks, node);
    go(fn === NONE ? selectingRange(run, rangeOf(stacks, node)) : selectingFunction(run, fn));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const moved = MOVES[event.key]?.(span);
    if (moved) move(moved);
    else if (event.key === "z" || event.key === "0") glideTo((event.key === "z" && stacks.window) || whole);
    else if (event.key === "Enter" && event.target === event.currentTarget) choose(span);
    else return;
    event.preventDefault();
  };

  const last = rows[rows.length - 1];
  const zoom = whole.to / (span.to - span.from);
  return (
    <div class="fill">
      {run.header.held && <HeldBar held={run.header.held} />}
      <div class="toolbar">
        {!run.header.held && <ActivityLegends run={run} />}
        <span class="muted">
          Drag over a stretch, or tick tracks, to restrict every view. A name opens its calls.
        </span>
        <span class="push" />
        {stacks.window && (
          <button type="button" onClick={() => glideTo(stacks.window ?? whole)}>
            Zoom to the stretch
          </button>
        )}
        {zoom > 1.001 && (
          <button type="button" onClick={() => glideTo(whole)}>
            Reset zoom <span class="muted">{formatCount(Math.round(zoom))}×</span>
          </button>
        )}
      </div>
      <div
        ref={scroller}
        class="timeline"
        role="application"
        tabIndex={0}
        aria-label="Timeline"
        onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
      >
        <div class="timeline-rows" style={{ height: Math.max(height, AXIS + last.top + last.height) }}>
          <div class="timeline-labels">
            {scene.rows.map((row) => (
              <RowLabel key={row.top} view={view} row={row} onOpen={toggle} />
            ))}
          </div>
          <div ref={frame} class="timeline-plot">
            <canvas
              ref={canvas}
              width={Math.round(width * devicePixelRatio)}
              height={Math.round(height * devicePixelRatio)}
              style={{ width, height }}
              onPointerDown={(event) => {
                drag.press(event);
                // A second finger makes it a pinch.
                pressedAt.current = event.isPrimary ? timeAt(event.offsetX) : Number.NaN;
                setDragged(undefined);
              }}
              onPointerUp={() => dragged && choose(dragged)}
              onLostPointerCapture={(event) => {
                drag.release(event);
                setDragged(undefined);
              }}
              onPointerMove={onPointerMove}
              onPointerLeave={hideTooltip}
              onClick={onClick}
              onWheel={(event) => {
                hideTooltip();
                const next = wheeled(span, event, width, AXIS + last.top + last.height > height);
                if (next) move(next);
              }}
            />
          </div>
        </div>
      </div>
      <Omissions run={run} />
    </div>
  );
}

function ActivityLegends({ run }: { run: Run }) {
  const found = useMemo(() => new Set(run.indexes("node.activity")), [run]);
  return (
    <>
      {ACTIVITIES.map((activity, index) => found.has(index) && <Legend key={activity} activity={activity} />)}
    </>
  );
}

function Omissions({ run }: { run: Run }) {
  const { thinnedFrom, markersLeftOut, countersLeftOut, axisNote } = run.header;
  const notes = [
    thinnedFrom !== null &&
      `To keep the page small, ${formatCount(thinnedFrom)} spans were joined into ${formatCount(run.indexes("sample.node").length)}. ` +
        "Totals are exact; the calls within a stretch or a track are estimates.",
    markersLeftOut > 0 && `${countOf(markersLeftOut, "more marker")} did not fit.`,
    countersLeftOut > 0 && `${countOf(countersLeftOut, "more counter")} did not fit.`,
    capitalised(axisNote),
  ].filter(Boolean);
  return notes.length > 0 ? <p class="note">{notes.join(" ")}</p> : null;
}
