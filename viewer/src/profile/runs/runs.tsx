import { useMemo } from "preact/hooks";
import type { ReportDocument } from "../../shell/documents";
import { go } from "../../shell/link";
import { Chart, type Plot } from "../../ui/chart";
import type { Column, Columns } from "../../ui/columns";
import { Table } from "../../ui/table";
import { Figures } from "../../ui/tooltip";
import { formatQuantity } from "../../ui/units";
import type { Run, RunHeader } from "../model";
import { metricName } from "../names";
import type { View } from "../view";
import { type Spread, spreadOf } from "./spread";

interface Row extends RunHeader {
  index: number;
  spread?: Spread;
}

const MICROSECONDS = "microseconds";
/** The box plots run from this share of the median to its inverse, so that runs of any size compare. */
const PLOT_REACH = 0.5;

/** Every run of the file side by side, and all that the harness says of the chosen one. */
export function Runs({ document, view }: { document: ReportDocument; view: View }) {
  const { data, run } = view;
  const rows = useMemo(
    () =>
      data.runs.map(
        (header, index): Row => ({
          ...header,
          index,
          spread: spreadOf(document.numbers(`${index}/runTimes`)),
        }),
      ),
    // The table sorts again only for new rows, and one of its columns follows the metric.
    [data, view.metric.name],
  );
  return (
    <>
      <Table
        label="Runs"
        rows={rows}
        maxRows={run.has("runTimes") || run.header.failure ? 10 : undefined}
        columns={columnsOf(rows, view)}
        selected={({ index }) => index === run.index}
        onSelect={({ index }) =>
          go({ run: index, tab: "runs", from: undefined, to: undefined, tracks: undefined })
        }
      />
      {(run.has("runTimes") || run.header.failure !== null) && <RunSheet run={run} />}
    </>
  );
}

function columnsOf(rows: Row[], { metric }: View): Columns<Row> {
  const timed = rows.some(({ spread }) => spread);
  const time = (id: keyof Spread, heading: string): Column<Row> | false =>
    timed && { id, heading, unit: MICROSECONDS, width: 80, value: ({ spread }) => spread?.[id] ?? null };
  const spaces = new Set(
    rows.flatMap(({ peakMemory }) => peakMemory.filter(([, bytes]) => bytes > 0).map(([space]) => space)),
  );
  const name = ({ name, failure }: Row) => (
    <>
      {name}
      {failure !== null && <span class="aside bad">failed: {failure.trim().split("\n")[0]}</span>}
    </>
  );
  return [
    { id: "name", heading: "Run", grow: 2, value: (row) => row.name, render: name },
    time("mean", "Mean"),
    time("minimum", "Min"),
    time("maximum", "Max"),
    timed && {
      id: "spread",
      heading: "Spread about the median",
      title: "Least, quartiles and greatest, from half the median to twice it",
      width: 170,
      value: ({ spread }) => (spread ? (spread.maximum - spread.minimum) / (spread.median || 1) : null),
      render: ({ spread }) => spread && <BoxPlot spread={spread} />,
    },
    timed && {
      id: "count",
      heading: "Runs",
      unit: "count",
      width: 64,
      optional: true,
      value: ({ spread }) => spread?.count ?? null,
    },
    {
      id: "total",
      heading: `Profiled ${metricName(metric)}`,
      unit: metric.unit,
      width: 124,
      optional: timed,
      value: ({ metrics, names }) =>
        names.length > 0 ? (metrics.find(({ name }) => name === metric.name)?.total ?? null) : null,
    },
    ...Array.from(
      spaces,
      (space): Column<Row> => ({
        id: `peak:${space}`,
        heading: `Peak in ${space}`,
        unit: "bytes",
        width: 160,
        optional: true,
        value: ({ peakMemory }) => peakMemory.find(([name]) => name === space)?.[1] ?? null,
      }),
    ),
  ];
}

function BoxPlot({ spread }: { spread: Spread }) {
  const x = (value: number) => {
    const reach = Math.log(value / spread.median) / -Math.log(PLOT_REACH) || 0;
    return 50 + 50 * Math.max(-1, Math.min(1, reach));
  };
  const [low, high] = [x(spread.lowerQuartile), x(spread.upperQuartile)];
  const time = (value: number) => formatQuantity(value, MICROSECONDS);
  return (
    <svg
      class="spread"
      role="img"
      aria-label={`${time(spread.minimum)} to ${time(spread.maximum)}, median ${time(spread.median)}`}
    >
      <line x1={`${x(spread.minimum)}%`} x2={`${x(spread.maximum)}%`} y1="12" y2="12" />
      <rect x={`${low}%`} width={`${high - low}%`} y="7.5" height="9" />
      <line x1="50%" x2="50%" y1="5" y2="19" stroke-width="2" />
    </svg>
  );
}

function RunSheet({ run }: { run: Run }) {
  const { failure, log, profiledTime, peakMemory } = run.header;
  const times = run.numbers("runTimes");
  const plot = useMemo(
    (): Plot => ({
      x: times.map((_, index) => index + 1),
      xUnit: "count",
      yUnit: MICROSECONDS,
      series: [{ values: times, colour: "--series-0", shape: times.length > 60 ? "points" : "bars" }],
    }),
    [times],
  );
  return (
    <div class="scroll sheet" tabIndex={0}>
      {failure !== null && (
        <section>
          <h2 class="bad">This run failed</h2>
          <pre>{failure}</pre>
        </section>
      )}
      {times.length > 0 && (
        <section>
          <h2>Time of each timed run</h2>
          <div class="fill" style={{ height: 170 }}>
            <Chart
              label="Run times"
              plot={plot}
              tooltip={(index) => `Run ${index + 1}: ${formatQuantity(times[index], MICROSECONDS)}`}
            />
          </div>
          <Figures
            rows={[
              profiledTime !== null && [
                "The profiled run",
                `${formatQuantity(profiledTime, MICROSECONDS)}, apart from these`,
              ],
              ...peakMemory.map(
                ([space, bytes]) => [`Peak in ${space}`, formatQuantity(bytes, "bytes")] as const,
              ),
            ]}
          />
        </section>
      )}
      {log && <Log text={log} />}
    </div>
  );
}

function Log({ text }: { text: string }) {
  const lines = useMemo(() => text.trimEnd().split("\n"), [text]);
  const numbers = useMemo(() => Int32Array.from(lines.keys()), [lines]);
  return (
    <section>
      <h2>Log</h2>
      <Table
        label="Log"
        rows={numbers}
        maxRows={16}
        columns={[
          { id: "line", heading: "Line", unit: "count", width: 72, value: (line) => line + 1 },
          {
            id: "text",
            heading: "Text",
            value: (line) => lines[line],
            render: (line) => <span class="code">{lines[line]}</span>,
          },
        ]}
      />
    </section>
  );
}
