// The distributions of waits and of outcomes.
import { useMemo } from "preact/hooks";
import { formatCount, formatQuantity, share } from "../ui/units";
import type { Dimension } from "./data";
import { isUnfiltered, toggle, without } from "./filter";
import { Panel, type PanelProps } from "./panel";
import { countWaits, hours, sumCells } from "./totals";

interface Bar {
  index: number;
  size: number;
  colour: string;
  figures: string[];
}

interface Props extends PanelProps {
  dimension: Dimension;
  headings: string[];
  bars: Bar[];
  disabled?: boolean;
}

function Bars({ ledger, filter, dimension, headings, bars, disabled }: Props) {
  const largest = bars.reduce((most, { size }) => Math.max(most, size), 0);
  const chosen = filter.chosen[dimension];
  const cells = (texts: string[]) => texts.map((text, column) => <span key={headings[column]}>{text}</span>);
  return (
    <div class="jobs-bars">
      <div class="muted">
        <span />
        <span />
        {cells(headings)}
      </div>
      {bars.map(({ index, size, colour, figures }) => (
        <button
          type="button"
          key={index}
          aria-pressed={index === chosen}
          disabled={disabled}
          onClick={() => toggle(ledger, filter, dimension, index)}
        >
          <span>{ledger.labels[dimension][index]}</span>
          <i style={{ width: `${100 * share(size, largest)}%`, background: `var(${colour})` }} />
          {cells(figures)}
        </button>
      ))}
    </div>
  );
}

export function Waits({ ledger, filter }: PanelProps) {
  const counts = useMemo(() => countWaits(ledger, without(filter, "wait")), [ledger, filter]);
  const total = counts.reduce((sum, count) => sum + count, 0);
  const bars = counts.map((count, index) => ({
    index,
    size: count,
    colour: "--series-0",
    figures: [formatCount(count), formatQuantity(share(count, total), "fraction")],
  }));
  const [median, p95] = [ledger.waitMedian, ledger.waitP95].map((wait) => formatQuantity(wait, "seconds"));
  const note =
    total > 0 && isUnfiltered(ledger, filter)
      ? `median ${median} · 95th percentile ${p95}`
      : "from submission to start";
  return (
    <Panel area="waits" title="Waits" note={note}>
      {total > 0 ? (
        <Bars
          {...{ ledger, filter, bars }}
          dimension="wait"
          headings={["Jobs", "Share"]}
          disabled={!ledger.byWait}
        />
      ) : (
        <p class="empty">No wait is known for these jobs.</p>
      )}
    </Panel>
  );
}

const OUTCOME_COLOURS: Record<string, string> = {
  completed: "--series-2",
  failed: "--series-3",
  timeout: "--series-1",
  out_of_memory: "--series-4",
};
export const outcomeColour = (outcome: string): string => OUTCOME_COLOURS[outcome] ?? "--series-other";

export function Outcomes({ ledger, filter }: PanelProps) {
  const totals = useMemo(() => sumCells(ledger, without(filter, "outcome"), "outcome"), [ledger, filter]);
  const bars = totals
    .filter(({ jobs }) => jobs > 0)
    .map(({ index, jobs, core }) => ({
      index,
      size: ledger.knowsCores ? core : jobs,
      colour: outcomeColour(ledger.outcomes[index]),
      figures: [formatCount(jobs), formatQuantity(ledger.knowsCores ? hours(core) : null, "hours")],
    }));
  return (
    <Panel area="outcomes" title="Outcomes" note={ledger.knowsCores ? "by core-hours" : undefined}>
      <Bars {...{ ledger, filter, bars }} dimension="outcome" headings={["Jobs", "Core-hours"]} />
    </Panel>
  );
}
