import { useMemo } from "preact/hooks";
import { Chart, type Plot } from "../../ui/chart";
import { clamp } from "../../ui/size";
import { Split } from "../../ui/split";
import { Figures } from "../../ui/tooltip";
import { capitalised, formatQuantity, secondsIn } from "../../ui/units";
import { GroupTable } from "../functions";
import { NONE } from "../model";
import { functionName, metricName, rangeName } from "../names";
import { totalOf } from "../queries/aggregate";
import { allStacks, functionOf, markFrames, rangeOf, type Stacks, stacksWith } from "../queries/stacks";
import {
  clockOf,
  sampleNodes,
  sampleStarts,
  samplesWithin,
  sampleTracks,
  sampleValues,
} from "../queries/timeline";
import type { View } from "../view";
import { drawMarkers, drawStretches, restrictTime } from "./marks";

const [HEAP_COLOUR, GC_COLOUR] = ["--series-0", "--series-3"];

function heapOverTime(stacks: Stacks) {
  const { run } = stacks;
  const [starts, levels, nodes] = [sampleStarts(run), run.numbers("sample.heap"), sampleNodes(run)];
  const known = samplesWithin(stacks).filter((sample) => !Number.isNaN(levels[sample]));
  // Each process has a heap of its own, so the chart is of the one that grew largest.
  const tracks = sampleTracks(run);
  const track =
    tracks[known.reduce((most, sample) => (levels[sample] > levels[most] ? sample : most), known[0])];
  const samples = known.filter((sample) => tracks[sample] === track);
  const collecting = stacksWith(
    allStacks(run),
    markFrames(run, (frame) => run.header.kinds[run.frames.function[frame]] === "gc"),
  );
  const clock = clockOf(run);
  const endOf = (sample: number) =>
    starts[sample] + (clock ? sampleValues(run, clock)[sample] * (secondsIn(clock.unit) ?? 0) * 1e6 : 0);
  const collections = Array.from(
    samples.filter((sample) => collecting[nodes[sample]]),
    (sample): [number, number] => [starts[sample], endOf(sample)],
  );
  // One more point gives the last step its width.
  const [x, values] = [new Float64Array(samples.length + 1), new Float64Array(samples.length + 1)];
  samples.forEach((sample, index) => {
    x[index] = starts[sample];
    x[index + 1] = endOf(sample);
    values[index] = values[index + 1] = levels[sample];
  });
  const plot: Plot = {
    x,
    xUnit: "microseconds",
    yUnit: "bytes",
    series: [{ values, colour: HEAP_COLOUR, shape: "steps" }],
    decorate(chart) {
      drawStretches(chart, collections, GC_COLOUR);
      drawMarkers(chart, run.header.markers);
    },
  };
  return { plot, samples, collected: collections.length > 0, owner: run.header.tracks[track]?.name };
}

/** The same view by a metric in bytes, if there is one. */
export function inBytes(view: View): View {
  const metric = [view.metric, ...view.stacks.metrics].find(({ unit }) => unit === "bytes") ?? view.metric;
  return { ...view, metric, total: totalOf(view.stacks, metric) };
}

/** The size of R's vector heap at each sample, above the code that allocated. */
export function HeapLevels({ view }: { view: View }) {
  const { run, stacks, metric } = view;
  const { plot, samples, collected, owner } = useMemo(() => heapOverTime(stacks), [stacks]);

  const grouping = run.ranges.file.length > 0 ? "line" : "function";

  const tooltip = (nearest: number, _y: number, x: number) => {
    const index = clamp(plot.x[nearest] > x ? nearest - 1 : nearest, 0, samples.length - 1);
    const [all, node] = [allStacks(run), sampleNodes(run)[samples[index]]];
    let caller = node;
    while (caller > 0 && rangeOf(all, caller) === NONE) caller = all.parent[caller];
    return (
      <>
        <b>{formatQuantity(plot.series[0].values[index], "bytes")} in vectors</b>
        <Figures
          rows={[
            ["Time", formatQuantity(plot.x[index], "microseconds")],
            functionOf(all, node) !== NONE && ["Running", functionName(run, functionOf(all, node))],
            caller > 0 && ["Line", rangeName(run, rangeOf(all, caller))],
          ]}
        />
      </>
    );
  };
  const legend = (colour: string, text: string) => (
    <span class="legend">
      <span class="swatch" style={{ background: `var(${colour})` }} />
      {text}
    </span>
  );

  return (
    <Split label="Height of the chart" direction="column">
      <div class="fill">
        <div class="toolbar">
          {legend(HEAP_COLOUR, "R's vector heap, garbage included")}
          {owner && <span>of {owner}</span>}
          {collected && legend(GC_COLOUR, "Garbage collector running")}
          <span class="push muted">Drag over a stretch to restrict every view to it</span>
        </div>
        <Chart label="Heap over time" plot={plot} tooltip={tooltip} onRange={restrictTime} />
        <div class="toolbar muted">
          Not counted: each object's header of 56 bytes, most of a long list of small items, and memory that C
          code takes.
        </div>
      </div>
      <div class="fill">
        <div class="toolbar">
          <h2>
            {capitalised(metricName(metric))} by {grouping}
          </h2>
        </div>
        <GroupTable view={view} grouping={grouping} />
      </div>
    </Split>
  );
}
