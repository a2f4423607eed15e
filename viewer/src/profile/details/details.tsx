import "./details.css";
import { useMemo } from "preact/hooks";
import { FilterButtons } from "../crumbs";

import { FunctionLabel } from "../labels";
import { type Metric, NONE } from "../model";
import { lineName, pieceName, sourceLine } from "../names";
import {
  addEvents,
  breakdown,
  eventStatistics,
  type Grouping,
  groupFrames,
  isEstimated,
  type Key,
} from "../queries/aggregate";
import { callsOf, rangesOf, type Tally } from "../queries/callers";
import { covers, cutPieces, type Piece, pieceAt, pieceCosts } from "../queries/heat";
import { markFrames } from "../queries/stacks";
import { functionTerm } from "../terms";
import type { View } from "../view";
import { CostList, eventsText, functionEntry, rangeEntry } from "./cost_list";

import { Overview } from "./overview";
import { groupCost, Summary } from "./summary";

/** The side panel: all that is known of the selection. */
export function Details({ view }: { view: View }) {
  const { fn, module, file, line, column } = view.selection;
  return (
    <aside
      class="scroll details"
      tabIndex={0}
      aria-label="Details"
      key={[fn, module, file, line, column].join()}
    >
      <Subject view={view} />
    </aside>
  );
}

function Subject({ view }: { view: View }) {
  const { run, selection } = view;
  const { fn, module, file, line, column } = selection;
  if (fn !== NONE) return <FunctionDetails view={view} fn={fn} />;
  if (module !== undefined)
    return <GroupDetails view={view} grouping="module" title={module} is={(key) => key.module === module} />;
  if (file === NONE) return <Overview view={view} />;
  const piece = pieceAt(run, file, line, column);
  if (piece) return <PieceDetails view={view} piece={piece} />;
  const is = (key: Key) => key.file === file && key.line === line;
  return (
    <GroupDetails
      view={view}
      grouping={line > 0 ? "line" : "file"}
      title={lineName(run, file, line)}
      is={is}
    />
  );
}

function FunctionDetails({ view, fn }: { view: View; fn: number }) {
  const { run, stacks, metric } = view;
  const calls = callsOf(stacks, metric, fn);
  const { own, sites } = rangesOf(stacks, metric, fn);
  const events = eventStatistics(stacks, metric, "function").get(fn);
  const list = (
    title: string,
    items: Tally,
    entry: typeof functionEntry,
    estimated = isEstimated(metric),
  ) => (
    <CostList
      view={view}
      title={title}
      items={items}
      entry={([id, value]) => ({ ...entry(run, id, value), estimated })}
    />
  );
  return (
    <>
      <Summary
        view={view}
        title={<FunctionLabel run={run} fn={fn} />}
        cost={groupCost(view, "function", fn)}
      />
      {events && metric.unit !== "count" && <p class="muted">{eventsText(events, metric.unit)}</p>}
      <FilterButtons view={view} term={functionTerm(run, fn)} />
      {list("Called by", calls.callers, functionEntry, calls.estimated)}
      {list("Calls", calls.callees, functionEntry, calls.estimated)}
      {list("Its source", own, rangeEntry)}
      {list(
        "Called from",
        sites.filter(([site]) => !own.some(([range]) => range === site)),
        rangeEntry,
      )}
    </>
  );
}

function GroupDetails({
  view,
  grouping,
  title,
  is,
}: {
  view: View;
  grouping: Grouping;
  title: string;
  is(key: Key): boolean;
}) {
  const { run, stacks, metric, selection } = view;
  const { keys, ofFrame } = groupFrames(run, grouping);
  const group = keys.findIndex(is);
  const marked = useMemo(
    () => markFrames(run, (frame) => group !== NONE && ofFrame[frame] === group),
    [ofFrame, group],
  );
  const { total } = pieceCosts(stacks, metric);
  const onLine = ({ file, start, end, index }: Piece) =>
    file === selection.file &&
    start.line <= selection.line &&
    selection.line <= end.line &&
    total[index] !== 0;
  const pieceEntry = (piece: Piece) => ({
    name: pieceName(run, piece),
    link: { line: piece.start.line, column: piece.start.column, tab: "explore" },
    value: total[piece.index],
    estimated: isEstimated(metric),
  });
  return (
    <>
      <Summary
        view={view}
        title={title}
        code={sourceLine(run, selection.file, selection.line)}
        cost={groupCost(view, grouping, group)}
      />
      <Breakdown view={view} marked={marked} />
      <CostList
        view={view}
        title="Ranges on this line"
        items={cutPieces(run).pieces.filter(onLine)}
        entry={pieceEntry}
      />
    </>
  );
}

function PieceDetails({ view, piece }: { view: View; piece: Piece }) {
  const { run, stacks } = view;
  const { file, start, end, index } = piece;
  const marked = useMemo(
    () => markFrames(run, (frame) => covers(run, run.frames.range[frame], piece)),
    [piece],
  );
  const first = run.sources[file]?.[start.line - 1];
  const code =
    start.line === end.line
      ? first?.slice(start.offset, end.offset)
      : first && `${first.slice(start.offset)} …`;
  const cost = (metric: Metric) => {
    const { self, total } = pieceCosts(stacks, metric);
    return { self: self[index], total: total[index], estimated: isEstimated(metric) };
  };
  return (
    <>
      <Summary view={view} title={pieceName(run, piece)} code={code?.slice(0, 200)} cost={cost} />
      <Breakdown view={view} marked={marked} />
    </>
  );
}

function Breakdown({ view, marked }: { view: View; marked: Uint8Array }) {
  const { run, stacks, metric } = view;
  const parts = useMemo(() => breakdown(stacks, metric, marked), [stacks, metric, marked]);
  const [first, ...rest] = parts.flatMap(({ events }) => events ?? []);
  const all = rest.length > 0 ? rest.reduce(addEvents, { ...first }) : undefined;
  return (
    <CostList
      view={view}
      title="Spent in"
      items={parts}
      entry={({ fn, value, events }) => ({
        ...functionEntry(run, fn, value),
        events,
        estimated: isEstimated(metric),
      })}
      footer={all && { name: "Total", value: all.sum, events: all }}
    />
  );
}
