import { useMemo } from "preact/hooks";
import { dropOnChange, go, linkTo } from "../../shell/link";
import { seriesVariable } from "../../shell/theme";
import { Chart, type Plot } from "../../ui/chart";
import type { Columns } from "../../ui/columns";
import { Segments } from "../../ui/controls";
import { Split } from "../../ui/split";
import { sortKey, Table } from "../../ui/table";
import { Figures } from "../../ui/tooltip";
import { countOf, formatQuantity, formatShare, share } from "../../ui/units";
import { FunctionLabel } from "../labels";
import { NONE, type Run } from "../model";
import { functionName, rangeName } from "../names";
import { totalOf } from "../queries/aggregate";
import { allStacks } from "../queries/stacks";
import { NO_SELECTION, selectingFunction, selectingRange } from "../selection";
import type { View } from "../view";
import { BandStack } from "./band_stack";
import { type Band, bandsOf, censusTimes, layersOf } from "./bands";
import { drawMarkers, restrictTime } from "./marks";

const TOP_BANDS = 12;
const OTHER_COLOUR = "--series-other";

dropOnChange(sortKey("Bands"), ["bands"]);

/** The run's largest bands keep their colours in any order or stretch of time. Others take those that are free. */
function coloursOf(run: Run, shown: Band[]): Map<number, string> {
  const largest = bandsOf(allStacks(run))
    .slice(0, TOP_BANDS)
    .map(({ fn }) => fn);
  const free = [...largest.keys()].filter((rank) => !shown.some(({ fn }) => fn === largest[rank]));
  const rankOf = (fn: number) => (largest.includes(fn) ? largest.indexOf(fn) : (free.pop() ?? 0));
  return new Map(shown.map(({ fn }) => [fn, seriesVariable(rankOf(fn))]));
}

/** The live heap as stacked bands. Selecting a band isolates it. */
export function Censuses({ view }: { view: View }) {
  const { run, stacks, link, selection, matches } = view;
  const order = link.bands === "growth" ? "growth" : "peak";
  const bands = useMemo(() => {
    const found = matches && new Set(run.frames.function.filter((_, frame) => matches[frame]));
    return bandsOf(stacks)
      .filter(({ fn }) => !found || found.has(fn))
      .sort((a, b) => b[order] - a[order]);
  }, [stacks, order, matches]);
  const top = bands.slice(0, TOP_BANDS);
  const colours = coloursOf(run, top);
  const colourOf = (band?: Band) => colours.get(band?.fn ?? NONE) ?? OTHER_COLOUR;
  const isolated = bands.find(({ fn }) => fn === selection.fn);
  const shown = isolated ? [isolated] : top;

  const plot = useMemo((): Plot => {
    const layers = layersOf(stacks, shown).slice(0, isolated ? 1 : undefined);
    return {
      x: censusTimes(stacks),
      xUnit: "microseconds",
      yUnit: "bytes",
      stacked: true,
      series: layers.map((values, layer) => ({ values, colour: colourOf(shown[layer]) })),
      decorate: (chart) => drawMarkers(chart, run.header.markers),
    };
  }, [bands, isolated]);

  const layerAt = (index: number, y: number) => {
    let sum = 0;
    return plot.series.findIndex(({ values }) => {
      sum += values[index];
      return y < sum;
    });
  };
  const tooltip = (index: number, y: number) => {
    const [layer, time] = [layerAt(index, y), plot.x[index]];
    const all = plot.series.reduce((sum, { values }) => sum + values[index], 0);
    const bytes = plot.series[layer]?.values[index] ?? 0;
    const marker = run.header.markers.filter((one) => one.time <= time).at(-1);
    return (
      <>
        {layer !== NONE && (
          <b>{shown[layer] ? <FunctionLabel run={run} fn={shown[layer].fn} /> : "Other bands"}</b>
        )}
        <Figures
          rows={[
            layer !== NONE && [
              "Live",
              formatQuantity(bytes, "bytes") + (isolated ? "" : ` (${formatShare(bytes, all)})`),
            ],
            !isolated && ["Whole heap", formatQuantity(all, "bytes")],
            ["Time", formatQuantity(time, "microseconds")],
            marker !== undefined && ["Last marker", marker.text],
          ]}
        />
      </>
    );
  };
  const toggle = (band?: Band) =>
    go(band && band !== isolated ? selectingFunction(run, band.fn) : NO_SELECTION);

  return (
    <Split label="Height of the chart" direction="column" initial={0.58}>
      <div class="fill">
        <div class="toolbar">
          <Segments
            label="Order of the bands"
            value={order}
            options={[
              ["peak", "By size"],
              ["growth", "By growth"],
            ]}
            onChange={(bands) => go({ bands })}
          />
          {isolated ? (
            <button type="button" onClick={() => toggle()}>
              Show all bands
            </button>
          ) : (
            bands.length > TOP_BANDS && (
              <span class="legend">
                <span class="swatch" style={{ background: `var(${OTHER_COLOUR})` }} />
                {countOf(bands.length - TOP_BANDS, "other band")}
              </span>
            )
          )}
          <span class="push muted">Select a band to isolate it; drag to restrict the time</span>
        </div>
        <Chart
          label="Live heap over time"
          plot={plot}
          tooltip={tooltip}
          onClick={(index, y) => toggle(shown[layerAt(index, y)])}
          onRange={restrictTime}
        />
        {isolated && <BandStack run={run} fn={isolated.fn} />}
      </div>
      <Table
        key={order}
        label="Bands"
        rows={bands}
        columns={bandColumns(view, colourOf)}
        sort={{ id: order, descending: true }}
        selected={(band) => band === isolated}
        onSelect={toggle}
        empty="No census has a band here."
      />
    </Split>
  );
}

function bandColumns({ run, stacks }: View, colourOf: (band: Band) => string): Columns<Band> {
  const heap = stacks.metrics.find(({ adding }) => adding === "peak");
  const name = (band: Band) => (
    <>
      <span class="swatch" style={{ background: `var(${colourOf(band)})`, marginRight: 8 }} />
      <FunctionLabel run={run} fn={band.fn} />
    </>
  );
  const source = ({ range }: Band) =>
    range !== NONE && (
      <a href={linkTo({ ...selectingRange(run, range), tab: "explore" })}>{rangeName(run, range)}</a>
    );
  return [
    { id: "name", heading: "Band", grow: 3, value: ({ fn }) => functionName(run, fn), render: name },
    {
      id: "peak",
      heading: "Peak",
      title: "Bands peak at different times, so these do not add up",
      unit: "bytes",
      value: ({ peak }) => peak,
      share: ({ peak }) => share(peak, heap ? totalOf(stacks, heap) : 0),
      bar: "--bar-memory",
    },
    { id: "mean", heading: "Mean", unit: "bytes", value: ({ mean }) => mean, optional: true },
    {
      id: "growth",
      heading: "Growth",
      title: "How far it climbs to its peak, if it keeps growing as a leak does; else 0",
      unit: "bytes",
      value: ({ growth }) => Math.round(growth),
    },
    bandsOf(stacks).some(({ range }) => range !== NONE) && {
      id: "source",
      heading: "Source",
      keepEnd: true,
      value: ({ range }) => (range === NONE ? null : rangeName(run, range)),
      render: source,
    },
  ];
}
