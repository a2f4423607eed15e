// The two charts over time.
import { useMemo } from "preact/hooks";
import { go } from "../shell/link";
import { seriesVariable } from "../shell/theme";
import { Chart, type Plot } from "../ui/chart";
import { clamp } from "../ui/size";
import { countOf, formatQuantity, formatShare } from "../ui/units";
import { type Ledger, type Outline, type Owner, periodAt, periodsText, type Timeline } from "./data";
import { type Filter, passing, toggle } from "./filter";
import { Panel, type PanelProps, Swatch, useOwner } from "./panel";
import { sumCells } from "./totals";

const MOST_LAYERS = 8;
const NO_TIMES = "The logs do not say when jobs started.";

/** The periods in sight, and how values for them become steps. */
class Axis {
  /** Set when the charts can use it: it knows nothing of any filter but time. */
  readonly outline?: Outline;
  readonly timeline: Timeline;
  readonly x: number[];
  private readonly first: number;
  private readonly last: number;

  constructor(
    private readonly ledger: Ledger,
    { chosen, periods }: Filter,
  ) {
    this.outline = Object.keys(chosen).length === 0 ? ledger.outline : undefined;
    this.timeline = this.outline ?? ledger;
    const [first, last] = periods ?? [0, ledger.periodStart.length - 1];
    this.first = periodAt(this.timeline, ledger.periodStart[first]);
    this.last = periodAt(this.timeline, (ledger.periodStart[last + 1] ?? Infinity) - 1);
    const { periodStart, periodSeconds } = this.timeline;
    this.x = [
      ...periodStart.subarray(this.first, this.last + 1),
      periodStart[this.last] + periodSeconds[this.last],
    ];
  }

  /** Mean cores, from each period's core-seconds. The last is repeated, to end its step. */
  cores(seconds: ArrayLike<number>): number[] {
    return this.x.map((_, index) => {
      const period = Math.min(this.first + index, this.last);
      return seconds[period] / this.timeline.periodSeconds[period];
    });
  }

  /** The index into `x` of the step that holds this time. */
  step = (time: number) => clamp(periodAt(this.timeline, time), this.first, this.last) - this.first;
  text = (time: number) =>
    periodsText(this.timeline, this.first + this.step(time), this.first + this.step(time));

  choose = (start: number, end: number) => {
    const [from, to] = [start, end].map((time) => periodAt(this.ledger, this.x[this.step(time)]));
    go({ from, to });
  };
}

interface Layer {
  /** Undefined for the layer of all the rest. */
  index?: number;
  label: string;
  colour: string;
  values: number[];
}

function rankedBy(ledger: Ledger, filter: Filter, by: Owner): number[] {
  const holders = sumCells(ledger, filter, by).filter(({ core }) => core > 0);
  return holders.sort((a, b) => b.core - a.core).map(({ index }) => index);
}

/** The largest of all keep their colours under any filter, and the rest take those that are free. */
function coloursFor(shown: number[], largest: number[]): string[] {
  const free = Array.from({ length: MOST_LAYERS + 1 }, (_, colour) => colour).filter(
    (colour) => !shown.includes(largest[colour]),
  );
  return shown.map((index) =>
    seriesVariable(largest.includes(index) ? largest.indexOf(index) : (free.pop() ?? 0)),
  );
}

/** Core-seconds in each period for each of `shown`, and then for all the rest. */
function sumLayers(ledger: Ledger, filter: Filter, by: Owner, shown: number[]): Float64Array[] {
  const layerOf = new Int32Array(ledger.labels[by].length).fill(shown.length);
  shown.forEach((index, layer) => {
    layerOf[index] = layer;
  });
  const seconds = Array.from({ length: shown.length + 1 }, () => new Float64Array(ledger.periodStart.length));
  const [core, { period, [by]: owner }] = [ledger.cell("core"), ledger.cells];
  for (const row of passing(ledger.cells, filter)) {
    if (period[row] >= 0) seconds[layerOf[owner[row]]][period[row]] += core[row];
  }
  return seconds;
}

function outlineLayers(outline: Outline, by: Owner, shown: number[]): Float64Array[] {
  const seconds = shown.map((index) => outline.series(by + index));
  const rest = outline.series("core").map((all, period) =>
    Math.max(
      0,
      seconds.reduce((left, layer) => left - layer[period], all),
    ),
  );
  return [...seconds, rest];
}

function layersOf(ledger: Ledger, filter: Filter, by: Owner, axis: Axis, largest: number[]): Layer[] {
  const { outline } = axis;
  const ranked = rankedBy(ledger, filter, by);
  const shown = ranked
    .filter((index) => !outline || outline.series(by + index).length > 0)
    .slice(0, ranked.length > MOST_LAYERS + 1 ? MOST_LAYERS : undefined);
  const seconds = outline ? outlineLayers(outline, by, shown) : sumLayers(ledger, filter, by, shown);
  const colours = coloursFor(shown, largest);
  const layers = shown.map((index, layer) => ({
    index,
    label: ledger.labels[by][index],
    colour: colours[layer],
    values: axis.cores(seconds[layer]),
  }));
  const others = ranked.length - shown.length;
  if (others === 0) return layers;
  return [
    ...layers,
    { label: countOf(others, "other"), colour: "--series-other", values: axis.cores(seconds[shown.length]) },
  ];
}

const coresText = (cores: number) => formatQuantity(cores, "hours");

export function CoresInUse({ ledger, filter }: PanelProps) {
  const [by, controls] = useOwner("stack", "Stack by");
  const largest = useMemo(() => rankedBy(ledger, { chosen: {} }, by).slice(0, MOST_LAYERS), [ledger, by]);
  const { axis, layers, plot } = useMemo(() => {
    const axis = new Axis(ledger, filter);
    const layers = layersOf(ledger, filter, by, axis, largest);
    const series = layers.map(({ values, colour }) => ({ values, colour, shape: "steps" as const }));
    return { axis, layers, plot: { x: axis.x, xUnit: "date", yUnit: "count", stacked: true, series } };
  }, [ledger, filter, by]);
  const layerAt = (time: number, y: number) => {
    let top = 0;
    return layers.find(({ values }) => {
      top += values[axis.step(time)];
      return y <= top;
    });
  };
  const pick = (layer: Layer) => layer.index !== undefined && toggle(ledger, filter, by, layer.index);

  const tooltip = (_: number, y: number, time: number) => {
    const [step, layer] = [axis.step(time), layerAt(time, y)];
    const total = layers.reduce((sum, { values }) => sum + values[step], 0);
    return (
      <>
        <b>{axis.text(time)}</b>
        <div>{coresText(total)} cores in use</div>
        {layer && (
          <div>
            <Swatch colour={layer.colour} /> {layer.label}: {coresText(layer.values[step])}
          </div>
        )}
      </>
    );
  };
  const click = (_: number, y: number, time: number) => {
    const layer = layerAt(time, y);
    if (layer?.index === undefined) axis.choose(time, time);
    else pick(layer);
  };

  return (
    <Panel
      area="load"
      title="Cores in use"
      note={`mean of each ${axis.timeline.period} · drag to choose ${ledger.period}s`}
      controls={controls}
    >
      {ledger.periodStart.length === 0 || layers.length === 0 ? (
        <p class="empty">{ledger.periodStart.length === 0 ? NO_TIMES : "No cores were held."}</p>
      ) : (
        <>
          <Chart
            label={`Cores in use over time, by ${by}`}
            plot={plot}
            tooltip={tooltip}
            onClick={click}
            onRange={axis.choose}
          />
          <div class="jobs-legend">
            {layers.map((layer) => (
              <button
                type="button"
                key={layer.label}
                disabled={layer.index === undefined}
                onClick={() => pick(layer)}
              >
                <Swatch colour={layer.colour} />
                <span class="elide">{layer.label}</span>
              </button>
            ))}
          </div>
        </>
      )}
    </Panel>
  );
}

const IDLE = "--series-other";
const USED = "--series-2";

export function HeldAgainstUsed({ ledger, filter }: PanelProps) {
  const { axis, held, used, plot, partly } = useMemo(() => {
    const axis = new Axis(ledger, filter);
    const totals = sumCells(ledger, filter, "period");
    if (totals.length === 0) return { axis, held: [], used: [] };
    const [all, unmeasured, used] = (["core", "unmeasured", "cpuUsed"] as const).map((measure) =>
      axis.cores(axis.outline?.series(measure) ?? totals.map((period) => period[measure])),
    );
    const held = all.map((cores, step) => cores - unmeasured[step]);
    const plot: Plot = {
      x: axis.x,
      xUnit: "date",
      yUnit: "count",
      stacked: true,
      series: [
        { values: used, colour: USED, shape: "steps" },
        { values: held.map((cores, step) => Math.max(0, cores - used[step])), colour: IDLE, shape: "steps" },
      ],
    };
    return { axis, held, used, plot, partly: unmeasured.some((cores) => cores > 0) };
  }, [ledger, filter]);
  const tooltip = (_index: number, _y: number, time: number) => {
    const step = axis.step(time);
    return (
      <>
        <b>{axis.text(time)}</b>
        <div>
          {coresText(used[step])} of {coresText(held[step])} cores busy ({formatShare(used[step], held[step])}
          )
        </div>
      </>
    );
  };
  return (
    <Panel
      area="use"
      title="Held against used"
      note={partly ? "cores, of jobs with a known CPU time" : "cores"}
    >
      {plot && held.some((cores) => cores > 0) ? (
        <>
          <Chart
            label="Cores held and cores used over time"
            plot={plot}
            tooltip={tooltip}
            onClick={(_index, _y, time) => axis.choose(time, time)}
            onRange={axis.choose}
          />
          <div class="jobs-legend">
            <span>
              <Swatch colour={USED} /> busy
            </span>
            <span>
              <Swatch colour={IDLE} /> held but idle
            </span>
          </div>
        </>
      ) : (
        <p class="empty">{plot ? "The logs give no CPU time for these jobs." : NO_TIMES}</p>
      )}
    </Panel>
  );
}
