import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { go } from "../../shell/link";
import { useStore } from "../../shell/store";
import { useTheme } from "../../shell/theme";
import { firstWhere } from "../../ui/bisect";
import { barStyle } from "../../ui/columns";
import { Grid } from "../../ui/grid";
import { useSize } from "../../ui/size";
import { Figures, hideTooltip, showTooltip } from "../../ui/tooltip";
import { capitalised, estimateMark, formatQuantity, formatShare, share } from "../../ui/units";
import { heatColour } from "../colours";
import { amount } from "../labels";
import { type Metric, NONE, type Run } from "../model";
import { functionName, metricName, pieceName } from "../names";
import { groupCosts, groupFrames, isEstimated } from "../queries/aggregate";
import { cached } from "../queries/cached";
import { covers, cutPieces, type Piece, pieceAt, pieceCosts } from "../queries/heat";
import { deselecting, selectingSource } from "../selection";
import { barOf, companions, isPrice, type View, widthOf } from "../view";
import { Code, LONGEST_SHOWN } from "./code";
import { hoveredRanges, hoveredSpot, type Spot } from "./hover";
import { tokensOf } from "./syntax";

interface Props {
  view: View;
  /** The file to show, and the line to bring into sight. */
  spot: Spot;
  part: "self" | "total";
  /** The cost that is shaded red. */
  fullHeat: number;
}

const LINE_HEIGHT = 20;
const NUMBER_WIDTH = 52;
const CHARACTER_WIDTH = 7.23;
/** Columns give way to leave the code this much. */
const CODE_WIDTH = 300;

/** What the profile knows of a file's lines. */
const fileIndex = cached((run: Run, file: number) => {
  const { keys, ofFrame } = groupFrames(run, "line");
  const groups = new Map<number, number>();
  const functions = new Map<number, Set<number>>();
  ofFrame.forEach((group, frame) => {
    if (keys[group]?.file !== file) return;
    const { line } = keys[group];
    groups.set(line, group);
    functions.set(line, (functions.get(line) ?? new Set<number>()).add(run.frames.function[frame]));
  });
  const widest = (run.sources[file] ?? []).reduce(
    (most, text) => Math.max(most, text.replaceAll("\t", "        ").length),
    0,
  );
  const pieces = cutPieces(run).pieces.filter((piece) => piece.file === file);
  return { groups, functions, pieces, widest: Math.min(widest, LONGEST_SHOWN) };
});

function piecesOn(pieces: Piece[], line: number): Piece[] {
  const first = firstWhere(pieces.length, (index) => pieces[index].end.line >= line);
  return pieces.slice(
    first,
    firstWhere(pieces.length, (index) => pieces[index].start.line > line),
  );
}

/** Those of the text, and any beyond its end that have a cost: the file may have changed. */
function linesToShow(view: View, file: number): number[] {
  const { run, stacks, metric, link } = view;
  const { groups, pieces } = fileIndex(run, file);
  const totals = [metric, ...companions(view)].map((one) => groupCosts(stacks, one, "line").total);
  const hasCost = (line: number) => totals.some((total) => total[groups.get(line) ?? NONE]);
  const isShaded = (line: number) =>
    piecesOn(pieces, line).some(({ index }) => pieceCosts(stacks, metric).total[index]);
  const text = Array.from(run.sources[file] ?? [], (_, index) => index + 1);
  const beyond = [...groups.keys()]
    .filter((line) => line > text.length && hasCost(line))
    .sort((a, b) => a - b);
  return (link.lines === "hot" ? text.filter((line) => hasCost(line) || isShaded(line)) : text).concat(
    beyond,
  );
}

function metricsThatFit(view: View, room: number): Metric[] {
  const metrics = [...companions(view).filter(isPrice), view.metric];
  let left = metrics.reduce((rest, one) => rest - widthOf(one, one === view.metric), room);
  const others = companions(view).filter((one) => {
    left -= isPrice(one) ? 0 : widthOf(one, false);
    return !isPrice(one) && left >= 0;
  });
  return [...others, ...metrics];
}

export function SourceLines(props: Props) {
  const { view, spot, part } = props;
  const { run, stacks, metric, selection } = view;
  const { file } = spot;
  const { groups, functions, pieces, widest } = fileIndex(run, file);
  const text = run.sources[file] ?? [];
  const lines = useMemo(
    () => linesToShow(view, file),
    [stacks, metric, file, view.link.lines, view.link.memory],
  );
  const lit = useStore(hoveredRanges) ?? [];
  const shading = useShading(props, lit);

  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame).width - NUMBER_WIDTH - CODE_WIDTH;
  const metrics = metricsThatFit(view, room);
  // On a phone a line's share gives way too.
  const hasShare = (one: Metric) => one === metric && room >= widthOf(metric, true);
  const widths = [...metrics.map((one) => widthOf(one, hasShare(one))), NUMBER_WIDTH];

  const cells = (line: number) => (
    <>
      {metrics.map((one) => (
        <LineCost
          key={one.name}
          view={view}
          metric={one}
          withShare={hasShare(one)}
          part={part}
          group={groups.get(line) ?? NONE}
        />
      ))}
      <div role="gridcell" class="line-number" data-column="line" data-value={line}>
        {line}
      </div>
      {line <= text.length ? (
        <Code
          text={text[line - 1]}
          line={line}
          tokens={tokensOf(run.header.files[file], text, line)}
          pieces={piecesOn(pieces, line)}
          shading={shading}
        />
      ) : (
        <div role="gridcell" class="elide muted">
          {[...(functions.get(line) ?? [])]
            .filter((fn) => fn !== NONE)
            .map((fn) => functionName(run, fn))
            .join(", ")}
        </div>
      )}
    </>
  );
  const isSelected = (line: number) => line === spot.line && (selection.line > 0 || selection.fn !== NONE);
  const isOnlySelection = (line: number) =>
    line === selection.line && selection.fn === NONE && selection.column === 0;

  return (
    <div ref={frame} class="fill" onPointerLeave={() => hoveredSpot.set(undefined)}>
      <Grid
        label="Source"
        class="source"
        count={lines.length}
        rowHeight={LINE_HEIGHT}
        template={`${widths.map((width) => `${width}px`).join(" ")} minmax(0, 1fr)`}
        minWidth={`${widths.reduce((sum, width) => sum + width) + 16 + widest * CHARACTER_WIDTH}px`}
        head={[
          ...metrics.map((one) => capitalised(metricName(one))),
          "Line",
          run.header.files[file] || "Code",
        ].map((heading, index) => (
          <div key={heading} role="columnheader" class={index <= metrics.length ? "number" : "elide"}>
            {heading}
          </div>
        ))}
        cells={(index) => cells(lines[index])}
        rowAttributes={(index) => ({
          "aria-selected": isSelected(lines[index]),
          class: [
            lit.some((range) => run.ranges.file[range] === file && run.ranges.line[range] === lines[index])
              ? "lit"
              : "",
            text.length > 0 && index > 0 && lines[index - 1] + 1 < lines[index] ? "after-gap" : "",
          ].join(" "),
          onPointerEnter: () => hoveredSpot.set({ file, line: lines[index] }),
        })}
        reveal={lines.indexOf(spot.line)}
        onActivate={(index) => {
          if (getSelection()?.isCollapsed === false) return;
          go(
            isOnlySelection(lines[index]) ? deselecting(view.link) : selectingSource(run, file, lines[index]),
          );
        }}
      />
    </div>
  );
}

const hottestLine = cached((values: Float64Array) =>
  values.reduce((most, value) => Math.max(most, value), 0),
);

function LineCost({
  view,
  metric,
  part,
  withShare,
  group,
}: Pick<Props, "view" | "part"> & { metric: Metric; withShare: boolean; group: number }) {
  const costs = groupCosts(view.stacks, metric, "line");
  const value = costs[part][group] ?? 0;
  return (
    <div
      role="gridcell"
      class="number"
      data-column={metric.name}
      data-value={value}
      style={barStyle(share(value, hottestLine(costs[part])), barOf(metric))}
    >
      {value !== 0 && estimateMark(value, costs.estimated(group)) + formatQuantity(value, metric.unit)}
      {value !== 0 && withShare && metric.unit !== "percent" && (
        <small>{formatShare(value, view.total)}</small>
      )}
    </div>
  );
}

function useShading({ view, part, fullHeat }: Props, lit: readonly number[]) {
  const { run, stacks, metric, selection } = view;
  const theme = useTheme();
  const costs = pieceCosts(stacks, metric);
  const chosen = pieceAt(run, selection.file, selection.line, selection.column);
  const isSelected = (piece: Piece) =>
    selection.range === NONE ? piece === chosen : covers(run, selection.range, piece);
  const tooltip = (piece: Piece) => (
    <>
      <b>{pieceName(run, piece)}</b>
      <Figures
        rows={(["self", "total"] as const).map((one) => [
          capitalised(one),
          amount(stacks, metric, costs[one][piece.index], isEstimated(metric)),
        ])}
      />
    </>
  );
  return (piece: Piece): JSX.HTMLAttributes<HTMLSpanElement> | undefined => {
    const value = costs[part][piece.index];
    if (costs.total[piece.index] === 0) return undefined;
    const marked = isSelected(piece) || lit.some((range) => covers(run, range, piece));
    return {
      class: `piece ${value === 0 ? "cold" : ""} ${marked ? "marked" : ""}`,
      style: { background: value === 0 ? "none" : heatColour(share(value, fullHeat), theme) },
      ...{ "data-value": value },
      onPointerMove: (event) => showTooltip(event, tooltip(piece)),
      onPointerEnter: () => hoveredSpot.set({ file: piece.file, line: piece.start.line, piece }),
      onPointerLeave: hideTooltip,
      onClick(event) {
        event.stopPropagation();
        go(selectingSource(run, piece.file, piece.start.line, piece.start.column));
      },
    };
  };
}
