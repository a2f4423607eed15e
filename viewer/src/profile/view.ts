// What the URL's fragment asks to see of a profile, worked out once for all the views.
import { useMemo } from "preact/hooks";
import type { ReportDocument } from "../shell/documents";
import { type Link, useLink } from "../shell/link";
import { formatQuantity } from "../ui/units";
import { type Metric, NONE, type ProfileData, Run } from "./model";
import { fileName, functionWithId } from "./names";
import { totalOf } from "./queries/aggregate";
import { cached } from "./queries/cached";
import { filtered, withoutInternalFrames, withoutRecursion } from "./queries/filter";
import { allStacks, type Stacks } from "./queries/stacks";
import { stacksWithin } from "./queries/timeline";
import { type FilterName, framesOfTerm, termsOf } from "./terms";

/** The one selection that all views share. NONE and 0 mean that a part is not chosen. */
export interface Selection {
  fn: number;
  module?: string;
  file: number;
  line: number;
  column: number;
}

export interface View {
  data: ProfileData;
  link: Link;
  run: Run;
  /** After the filters and the window of time. Every figure comes from these. */
  stacks: Stacks;
  metric: Metric;
  total: number;
  selection: Selection;
  /** The frames that the search finds, while there is one. */
  matches?: Uint8Array;
}

const runOf = cached((document: ReportDocument, index: number) => new Run(document, index));

function stacksAt(run: Run, link: Link): Stacks {
  const window = { from: Number(link.from), to: Number(link.to) };
  const marks = (filter: FilterName) => termsOf(link, filter).map((term) => framesOfTerm(run, term));
  const stacks = window.from < window.to ? stacksWithin(run, window) : allStacks(run);
  return filtered(stacks, { focus: marks("focus"), ignore: marks("ignore"), hide: marks("hide") });
}

function selectionAt(run: Run, link: Link): Selection {
  const file = run.header.files.findIndex(
    (path, file) => link.file === path || link.file === fileName(run, file),
  );
  const position = (text?: string) => (file === NONE ? 0 : Math.max(0, Math.trunc(Number(text)) || 0));
  const fn = link.fn === undefined ? NONE : functionWithId(run, link.fn);
  return { fn, module: link.module, file, line: position(link.line), column: position(link.column) };
}

export function useView(document: ReportDocument): View {
  const link = useLink();
  const data = document.json<ProfileData>();
  const run = runOf(document, Number(link.run) in data.runs ? Number(link.run) : data.firstRun);
  const stacks = useMemo(
    () => stacksAt(run, link),
    [run, link.from, link.to, link.focus, link.ignore, link.hide],
  );
  const matches = useMemo(
    () => (link.search ? framesOfTerm(run, link.search) : undefined),
    [run, link.search],
  );
  const wanted = [link.metric, data.firstMetric, run.metrics[run.header.defaultMetric].name];
  const metric =
    wanted.flatMap((name) => stacks.metrics.filter((one) => one.name === name))[0] ?? stacks.metrics[0];
  return {
    data,
    link,
    run,
    stacks,
    metric,
    total: totalOf(stacks, metric),
    selection: selectionAt(run, link),
    matches,
  };
}

/** The stacks as the flame graph and the tree draw them. */
export function tidiedStacks({ stacks, link }: View): Stacks {
  const shown = link.internal ? stacks : withoutInternalFrames(stacks);
  return link.collapse ? withoutRecursion(shown) : shown;
}

/** What the work costs. These have a column however narrow the page is. */
export const isPrice = ({ unit }: Metric): boolean => unit === "hours" || unit === "money";

/** The metrics that earn a column beside the chosen one: the default, memory, and what the work costs. */
export function companions({ stacks, metric, run, link }: View): Metric[] {
  const wanted = (other: Metric) =>
    other.index === run.header.defaultMetric || (other.unit === "bytes" && !link.memory) || isPrice(other);
  const comparable = (other: Metric) => other.adding !== "peak" && metric.adding !== "peak";
  return stacks.metrics.filter((other) => other !== metric && wanted(other) && comparable(other));
}

/** The pixels that a column needs for any figure of the metric, with its share or without. */
export function widthOf({ total, unit, accuracy }: Metric, withShare: boolean): number {
  const characters = Math.max(8, formatQuantity(total, unit).length) + (accuracy === "exact" ? 0 : 2);
  return 20 + 8 * characters + (withShare ? 50 : 0);
}

export const barOf = ({ unit }: Metric): string => (unit === "bytes" ? "--bar-memory" : "--bar");
