import { useMemo } from "preact/hooks";
import { Chart, type Plot } from "../../ui/chart";
import { Split } from "../../ui/split";
import { Figures } from "../../ui/tooltip";
import { formatQuantity } from "../../ui/units";
import { GroupTable } from "../functions";
import { NONE } from "../model";
import { capitalised, functionName, metricName, rangeName } from "../names";
import { totalOf } from "../queries/aggregate";
import { allStacks, functionOf, markFrames, rangeOf, type Stacks, stacksWith } from "../queries/stacks";
import { sampleNodes, sampleStarts, samplesWithin } from "../queries/timeline";
import type { View } from "../view";
import { drawMarkers, drawStretches, restrictTime } from "./marks";

const [HEAP_COLOUR, GC_COLOUR] = ["--series-0", "--series-3"];

function heapOverTime(stacks: Stacks) {
  const { run } = stacks;
  const [starts, levels, nodes] = [sampleStarts(run), run.numbers("sample.heap"), sampleNodes(run)];
  const samples = samplesWithin(stacks).filter((sample) => !Number.isNaN(levels[sample]));
  const collecting = stacksWith(
    allStacks(run),
    markFrames(run, (frame) => run.header.kinds[run.frames.function[frame]] === "gc"),
  );
  const endOf = (sample: number) => starts[sample + 1] ?? 2 * starts[sample] - (starts[sample - 1] ?? 0);
  const collections = Array.from(
    samples.filter((sample) => collecting[nodes[sample]]),
    (sample): [number, number] => [starts[sample], endOf(sample)],
  );
  const plot: Plot = {
    x: Float64Array.from(samples, (sample) => starts[sample]),
    xUnit: "microseconds",
    yUnit: "bytes",
    series: [
      { values: Float64Array.from(samples, (sample) => levels[sample]), colour: HEAP_COLOUR, shape: "steps" },
    ],
    decorate(chart) {
      drawStretches(chart, collections, GC_COLOUR);
      drawMarkers(chart, run.header.markers);
    },
  };
  return { plot, samples, collected: collections.length > 0 };
}

/** The size of the heap at each sample, above the code that allocated. */
export function HeapLevels({ view }: { view: View }) {
  const { run, stacks } = view;
  const { plot, samples, collected } = useMemo(() => heapOverTime(stacks), [stacks]);
  const metric = [view.metric, ...stacks.metrics].find(({ unit }) => unit === "bytes") ?? view.metric;
  const grouping = run.ranges.file.length > 0 ? "line" : "function";

  const tooltip = (index: number) => {
    const [all, node] = [allStacks(run), sampleNodes(run)[samples[index]]];
    let placed = node;
    while (placed > 0 && rangeOf(all, placed) === NONE) placed = all.parent[placed];
    return (
      <>
        <b>{formatQuantity(plot.series[0].values[index], "bytes")} in use</b>
        <Figures
          rows={[
            ["Time", formatQuantity(plot.x[index], "microseconds")],
            functionOf(all, node) !== NONE && ["Running", functionName(run, functionOf(all, node))],
            placed > 0 && ["Line", rangeName(run, rangeOf(all, placed))],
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
          {legend(HEAP_COLOUR, "Heap in use, garbage included")}
          {collected && legend(GC_COLOUR, "Garbage collector running")}
          <span class="push muted">Drag over a stretch to restrict every view to it</span>
        </div>
        <Chart label="Heap over time" plot={plot} tooltip={tooltip} onRange={restrictTime} />
      </div>
      <div class="fill">
        <div class="toolbar">
          <h2>
            {capitalised(metricName(metric))} by {grouping}
          </h2>
        </div>
        <GroupTable view={{ ...view, metric, total: totalOf(stacks, metric) }} grouping={grouping} />
      </div>
    </Split>
  );
}
