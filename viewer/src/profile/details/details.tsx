import "./details.css";
import { useMemo } from "preact/hooks";
import { linkTo } from "../../shell/link";
import { FilterButtons } from "../crumbs";
import { FunctionLabel } from "../labels";
import { type Metric, NONE, type Run } from "../model";
import { lineName, pieceName, rangeName, sourceLine } from "../names";
import {
  addEvents,
  breakdown,
  costThrough,
  eventStatistics,
  type Grouping,
  groupFrames,
  isEstimated,
} from "../queries/aggregate";
import { callsOf, originsOf, type Tally } from "../queries/callers";
import { cutPieces, type Piece, pieceAt, pieceCosts } from "../queries/heat";
import { allStacks } from "../queries/stacks";
import { selectedFrames, selectingSource } from "../selection";
import { functionTerm } from "../terms";
import { type View, WHOLE_RUN } from "../view";
import { CostList, eventsText, functionEntry, rangeEntry } from "./cost_list";
import { Operations } from "./operations";
import { Overview } from "./overview";
import { groupCost, Summary } from "./summary";

interface Props {
  view: View;
  /** The frames of the selection. */
  marked: Uint8Array;
}

/** The side panel: all that is known of the selection. */
export function Details({ view }: { view: View }) {
  const { run, selection } = view;
  const marked = selectedFrames(selection, run);
  const Subject = selection.fn === NONE ? SourceDetails : FunctionDetails;
  return (
    <aside
      class={marked ? "scroll details of-selection" : "scroll details"}
      tabIndex={0}
      aria-label="Details"
      key={Object.values(selection).join()}
    >
      {marked ? <Subject view={view} marked={marked} /> : <Overview view={view} />}
    </aside>
  );
}

function tallyList(
  view: View,
  title: string,
  items: Tally,
  entry: typeof functionEntry,
  estimated = isEstimated(view.metric),
) {
  return (
    <CostList
      view={view}
      title={title}
      items={items}
      entry={([id, value]) => ({ ...entry(view.run, id, value), estimated })}
    />
  );
}

function FunctionDetails({ view, marked }: Props) {
  const { run, stacks, metric } = view;
  const { fn } = view.selection;
  const calls = callsOf(stacks, metric, fn);
  const { own, sites, ownSites } = originsOf(marked, stacks, metric);
  const events = eventStatistics(stacks, metric, "function").get(fn);
  // An inlined call is listed once, by its range.
  const callers = calls.callers.filter(([caller]) => run.header.kinds[caller] !== "call_site");
  return (
    <>
      <Summary
        view={view}
        title={<FunctionLabel run={run} fn={fn} />}
        cost={groupCost(view, "function", fn)}
      />
      <FilteredOut view={view} marked={marked} />
      {events && metric.unit !== "count" && <p class="muted">{eventsText(events, metric.unit)}</p>}
      <FilterButtons view={view} term={functionTerm(run, fn)} />
      <Operations kernel={run.header.names[fn]} />
      {tallyList(view, "From your code", ownSites, rangeEntry)}
      {tallyList(view, "Its source", own, rangeEntry)}
      {tallyList(view, "Called from", sites, rangeEntry)}
      {tallyList(view, "Called by", callers, functionEntry, calls.estimated)}
      {tallyList(view, "Calls", calls.callees, functionEntry, calls.estimated)}
    </>
  );
}

/** A module, a file, a line, a range or a piece of one. */
function SourceDetails({ view, marked }: Props) {
  const { stacks, metric, selection } = view;
  const { functions, callers, sites, ownSites } = originsOf(marked, stacks, metric);
  const small = selection.line > 0;
  const outside = sites.filter(([site]) => small || view.run.ranges.file[site] !== selection.file);
  return (
    <>
      <Summary view={view} {...subjectOf(view, marked)} />
      <FilteredOut view={view} marked={marked} />
      {small && !view.run.header.holdsEvents && tallyList(view, "In", functions, functionEntry)}
      {tallyList(view, "From your code", ownSites, rangeEntry)}
      {tallyList(view, "Called from", outside, rangeEntry)}
      {tallyList(view, "Called by", callers, functionEntry)}
      <Breakdown view={view} marked={marked} />
      {small && selection.column === 0 && <Pieces view={view} />}
    </>
  );
}

/** The first line of a stretch of source, from its start. */
function excerpt(run: Run, file: number, line: number, from: number, endLine: number, to: number) {
  const first = run.sources[file]?.[line - 1];
  return (line === endLine ? first?.slice(from, to) : first && `${first.slice(from)} …`)?.slice(0, 200);
}

function subjectOf(view: View, marked: Uint8Array): Omit<Parameters<typeof Summary>[0], "view"> {
  const { run, stacks } = view;
  const { module, file, line, column, range } = view.selection;
  const costBy = (grouping: Grouping) =>
    groupCost(view, grouping, groupFrames(run, grouping).ofFrame[marked.indexOf(1)] ?? NONE);
  if (module !== undefined) return { title: module, cost: costBy("module") };
  if (range !== NONE) {
    const { offset, endLine, endOffset } = run.ranges;
    const code = excerpt(run, file, line, offset[range], endLine[range], endOffset[range]);
    return { title: rangeName(run, range), code, cost: costBy("range") };
  }
  const piece = pieceAt(run, file, line, column);
  if (!piece) {
    return {
      title: lineName(run, file, line),
      code: sourceLine(run, file, line),
      cost: costBy(line > 0 ? "line" : "file"),
    };
  }
  const { start, end, index } = piece;
  const cost = (metric: Metric) => {
    const { self, total } = pieceCosts(stacks, metric);
    return { self: self[index], total: total[index], estimated: isEstimated(metric) };
  };
  return {
    title: pieceName(run, piece),
    code: excerpt(run, file, line, start.offset, end.line, end.offset),
    cost,
  };
}

/** Says why the figures are zeros, if a filter or the stretch of time is the reason. */
function FilteredOut({ view: { run, stacks, metric }, marked }: Props) {
  const gone = useMemo(
    () =>
      !stacks.whole &&
      costThrough(stacks, metric, marked) === 0 &&
      costThrough(allStacks(run), metric, marked) !== 0,
    [stacks, metric, marked],
  );
  return gone ? (
    <p>
      The filters leave none of its cost. <a href={linkTo(WHOLE_RUN)}>Show the whole run</a>
    </p>
  ) : null;
}

function Pieces({ view }: { view: View }) {
  const { run, stacks, metric } = view;
  const { file, line } = view.selection;
  const { total } = pieceCosts(stacks, metric);
  const onLine = (piece: Piece) =>
    piece.file === file && piece.start.line <= line && line <= piece.end.line && total[piece.index] !== 0;
  return (
    <CostList
      view={view}
      title="Ranges on this line"
      items={cutPieces(run).pieces.filter(onLine)}
      entry={(piece) => ({
        name: pieceName(run, piece),
        link: { ...selectingSource(run, file, piece.start.line, piece.start.column), tab: "explore" },
        value: total[piece.index],
        estimated: isEstimated(metric),
      })}
    />
  );
}

function Breakdown({ view, marked }: Props) {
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
