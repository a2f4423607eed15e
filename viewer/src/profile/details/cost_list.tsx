import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Changes, linkTo } from "../../shell/place";
import { barStyle } from "../../ui/columns";
import { countOf, formatCount, formatQuantity, formatShare, share } from "../../ui/units";
import { FunctionLabel } from "../labels";
import type { Run } from "../model";
import { rangeName, selectingFunction, selectingRange, sourceLine } from "../names";
import type { EventStatistics } from "../queries/aggregate";
import { barOf, type View } from "../view";

export interface Entry {
  label: ComponentChildren;
  link?: Changes;
  value: number;
  estimated?: boolean;
  events?: EventStatistics;
}

interface Props<Item> {
  view: View;
  title: string;
  items: readonly Item[];
  entry(item: Item): Entry;
  /** A last row, which is always in sight. */
  footer?: Entry;
}

const AT_FIRST = 8;
const MORE = 50;

export function functionEntry(run: Run, fn: number, value: number): Entry {
  return { label: <FunctionLabel run={run} fn={fn} />, link: selectingFunction(run, fn), value };
}

export function sourceLabel(run: Run, name: string, file: number, line: number): ComponentChildren {
  return (
    <>
      {name}
      <code class="aside">{sourceLine(run, file, line)}</code>
    </>
  );
}

export function rangeEntry(run: Run, range: number, value: number): Entry {
  const label = sourceLabel(run, rangeName(run, range), run.ranges.file[range], run.ranges.line[range]);
  return { label, link: { ...selectingRange(run, range), tab: "explore" }, value };
}

export function eventsText({ count, sum, minimum, maximum }: EventStatistics, unit: string): string {
  const [least, mean, most] = [minimum, sum / count, maximum].map((value) => formatQuantity(value, unit));
  return count === 1 ? "1 event" : `${countOf(count, "event")} · min ${least} · mean ${mean} · max ${most}`;
}

/** Links, each with its cost and its share of the whole. */
export function CostList<Item>({ view, title, items, entry, footer }: Props<Item>) {
  const { metric, total } = view;
  const [limit, setLimit] = useState(AT_FIRST);
  if (items.length === 0) return null;
  const row = ({ label, link, value, estimated, events }: Entry) => (
    <li data-value={value}>
      <a href={link && linkTo(link)} style={barStyle(share(value, total), barOf(metric))}>
        <span class="elide">{label}</span>
        <span>
          {estimated && "≈ "}
          {formatQuantity(value, metric.unit)}
        </span>
        {metric.unit !== "percent" && <small>{formatShare(value, total)}</small>}
      </a>
      {events && metric.unit !== "count" && <p>{eventsText(events, metric.unit)}</p>}
    </li>
  );
  return (
    <section>
      <h3>{title}</h3>
      <ul class="costs" aria-label={title}>
        {items.slice(0, limit).map((item) => row(entry(item)))}
        {footer && row(footer)}
      </ul>
      {items.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit + MORE)}>
          {formatCount(items.length - limit)} more
        </button>
      )}
    </section>
  );
}
