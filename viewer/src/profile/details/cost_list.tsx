import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { operationsOf } from "../../program/kernels";
import { type Changes, linkTo } from "../../shell/link";
import { barStyle } from "../../ui/columns";
import { countOf, estimateMark, formatCount, formatQuantity, formatShare, share } from "../../ui/units";

import type { Run } from "../model";
import { functionName, lineName, moduleAside, rangeName, sourceLine } from "../names";
import type { EventStatistics } from "../queries/aggregate";
import { selectingFunction, selectingRange, selectingSource } from "../selection";
import { barOf, type View } from "../view";

export interface Entry {
  name: string;
  /** Secondary text, which is the first to be cut. */
  aside?: ComponentChildren;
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
/** A long name is cut in the middle, before its last so many characters. */
const TAIL = 12;

export function functionEntry(run: Run, fn: number, value: number): Entry {
  return {
    name: functionName(run, fn),
    aside: moduleAside(run, fn) || operationsOf(run.header.names[fn])[0]?.title,
    link: selectingFunction(run, fn),
    value,
  };
}

export function lineEntry(run: Run, file: number, line: number, value: number): Entry {
  const link = { ...selectingSource(run, file, line), tab: "explore" };
  return { name: lineName(run, file, line), aside: <code>{sourceLine(run, file, line)}</code>, link, value };
}

export function rangeEntry(run: Run, range: number, value: number): Entry {
  const link = { ...selectingRange(run, range), tab: "explore" };
  return {
    ...lineEntry(run, run.ranges.file[range], run.ranges.line[range], value),
    name: rangeName(run, range),
    link,
  };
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
  const row = ({ name, aside, link, value, estimated, events }: Entry) => (
    <li data-value={value}>
      <a href={link && linkTo(link)} style={barStyle(share(value, total), barOf(metric))}>
        <span class="cost-name" title={name}>
          <span class="elide">{name.slice(0, -TAIL)}</span>
          {name.slice(-TAIL)}
          {aside && <span class="elide aside">{aside}</span>}
        </span>
        <span>
          {estimateMark(value, estimated)}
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
