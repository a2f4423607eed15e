import { useRef } from "preact/hooks";
import { go } from "../../shell/link";
import { useStore } from "../../shell/store";
import { useTheme } from "../../shell/theme";
import { Segments, Select, Toggle } from "../../ui/controls";
import { formatQuantity, share } from "../../ui/units";
import { heatColour } from "../colours";
import { type Metric, NONE } from "../model";
import { fileName } from "../names";
import { groupCosts, groupFrames, topGroups } from "../queries/aggregate";
import { cached } from "../queries/cached";
import { originsOf } from "../queries/callers";
import { cutPieces, pieceCosts } from "../queries/heat";
import { mixesOwnAndLibraryLines, ownLines } from "../queries/own_lines";
import type { Stacks } from "../queries/stacks";
import { fileNamed, type Selection, selectedFrames, selectingSource } from "../selection";
import type { View } from "../view";
import { hoveredRanges, type Spot } from "./hover";
import { SourceLines } from "./source_lines";

/** Up to this many files have a button each. */
const FEW_FILES = 3;

/** The files that cost anything: the user's before libraries', those with source first, then by their hottest line. */
const filesByHeat = cached((stacks: Stacks, metric: Metric): Spot[] => {
  const { run } = stacks;
  const { keys } = groupFrames(run, "line");
  const lines = topGroups(stacks, metric, "line").map((group) => keys[group]);
  const hottest = new Map<number, Spot>();
  for (const spot of [...(mixesOwnAndLibraryLines(run) ? ownLines(stacks, metric) : []), ...lines]) {
    if (!hottest.has(spot.file)) hottest.set(spot.file, spot);
  }
  const rank = ({ file }: Spot) => 2 * run.files.library[file] + Number(!run.sources[file]);
  return [...hottest.values()].sort((a, b) => rank(a) - rank(b));
});

function selectedSpot({ run, stacks, metric, selection }: View, files: Spot[]): Spot | undefined {
  if (selection.line > 0) return selection;
  if (selection.file !== NONE) return files.find(({ file }) => file === selection.file) ?? selection;
  const marked = selectedFrames(selection, run);
  if (!marked) return undefined;
  const { own, sites, ownSites } = originsOf(marked, stacks, metric);
  const ranges = [...own, ...sites, ...ownSites].map(([range]) => range);
  const range = ranges.find((one) => run.sources[run.ranges.file[one]]) ?? ranges.at(0);
  return range === undefined ? undefined : { file: run.ranges.file[range], line: run.ranges.line[range] };
}

/** The selection if there is one; else the last frame that the pointer was on; else the hottest line. */
function useSpot(view: View, files: Spot[]): Spot | undefined {
  const { run, link, selection } = view;
  const { file, line } = run.ranges;
  const [range] = useStore(hoveredRanges) ?? [];
  const last = useRef<{ spot?: Spot; files?: Spot[]; selection?: Selection }>({}).current;
  const hovered = run.sources[file[range]] && { file: file[range], line: line[range] };
  const named = fileNamed(run, link.source);
  const linked = files.find(({ file }) => file === named) ?? files[0];
  // After Back the pane shows the file that the link names, whatever it showed last.
  const stays = last.files === files && (last.selection === selection || last.spot?.file === linked?.file);
  const spot = selectedSpot(view, files) ?? hovered ?? (stays ? last.spot : undefined) ?? linked;
  Object.assign(last, { spot, files, selection });
  return spot;
}

export function Source({ view }: { view: View }) {
  const { run, stacks, metric, link, total } = view;
  const files = filesByHeat(stacks, metric);
  const spot = useSpot(view, files);
  if (!spot) return <p class="empty">No line of source has any cost here.</p>;

  const shaded = cutPieces(run).pieces.length > 0;
  // A range of characters lies inside its callers', whereas a line's callees mostly have no source.
  const part = (["self", "total"] as const).find((one) => one === link.heat) ?? (shaded ? "self" : "total");
  const hottest = (values: Float64Array) => values.reduce((most, value) => Math.max(most, value), 0);
  const fullHeat = link.scale === "fixed" ? total : hottest(pieceCosts(stacks, metric)[part]);
  const choices = [...new Set([...files.map(({ file }) => file), spot.file])];
  const FileChoice = choices.length > FEW_FILES ? Select : Segments;
  return (
    <>
      <div class="toolbar">
        <FileChoice
          label="File"
          value={String(spot.file)}
          options={choices.map((file) => [String(file), fileLabel(view, file, choices.length > FEW_FILES)])}
          onChange={(file) => go(selectingSource(run, Number(file)))}
        />
        <span class="push" />
        {shaded && run.sources[spot.file] && <HeatLegend view={view} full={share(fullHeat, total)} />}
        <Segments
          label="Cost shown"
          value={part}
          options={[
            ["self", "Self"],
            ["total", "Total"],
          ]}
          onChange={(heat) => go({ heat })}
        />
        {stacks.metrics.some((one) => one.unit === "bytes" && one.index !== run.header.defaultMetric) && (
          <Toggle
            label="Hide memory"
            value={!!link.memory}
            onChange={(on) => go({ memory: on ? "hidden" : undefined })}
          />
        )}
        {run.sources[spot.file] && (
          <Toggle
            label="Hide cold lines"
            value={link.lines === "hot"}
            onChange={(on) => go({ lines: on ? "hot" : undefined })}
          />
        )}
      </div>
      {!run.sources[spot.file] && <MissingSource view={view} file={spot.file} />}
      <SourceLines key={spot.file} view={view} spot={spot} part={part} fullHeat={fullHeat} />
    </>
  );
}

function fileLabel({ run, stacks, metric, total }: View, file: number, long: boolean): string {
  if (!long) return fileName(run, file);
  const self = groupCosts(stacks, metric, "file").self[fileGroups(run).get(file) ?? NONE] ?? 0;
  return `${fileName(run, file)} · ${formatQuantity(share(self, total), "fraction")}${run.sources[file] ? "" : " · no source"}`;
}

const fileGroups = cached(
  (run: View["run"]) => new Map(groupFrames(run, "file").keys.map(({ file }, group) => [file, group])),
);

function HeatLegend({ view, full }: { view: View; full: number }) {
  const theme = useTheme();
  const colours = [0, 0.25, 0.5, 0.75, 1].map((heat) => heatColour(heat, theme));
  return (
    <>
      <span class="legend" data-testid="heat-legend">
        0
        <span class="heat-scale" style={{ background: `linear-gradient(to right, ${colours.join(", ")})` }} />
        {formatQuantity(full, "fraction")}
      </span>
      <Segments
        label="Scale of the shading"
        value={view.link.scale === "fixed" ? "fixed" : "relative"}
        options={[
          ["relative", "Relative"],
          ["fixed", "Fixed"],
        ]}
        onChange={(scale) => go({ scale })}
      />
    </>
  );
}

function MissingSource({ view: { data, run }, file }: { view: View; file: number }) {
  const path = run.header.files[file];
  if (data.sourcesWithheld)
    return (
      <p class="note">
        This report was written with <code>--no-source</code>, so it has each line's cost but not its text.
      </p>
    );
  if (path === "") return <p class="note">This code was typed in, and has no file.</p>;
  return (
    <p class="note">
      <code>{path}</code>: {run.header.absences[file]}.
    </p>
  );
}
