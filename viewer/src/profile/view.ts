// What the URL's fragment asks to see of a profile, worked out once for all the views.
import { useMemo } from "preact/hooks";
import type { ReportDocument } from "../shell/documents";
import { type Changes, dropOnChange, type Link, useLink } from "../shell/link";
import { formatQuantity } from "../ui/units";
import { withReadings } from "./memory/window";
import { type Metric, type ProfileData, Run } from "./model";
import { totalOf } from "./queries/aggregate";
import { cached } from "./queries/cached";
import { filtered, withoutInternalFrames, withoutRecursion } from "./queries/filter";
import type { Stacks } from "./queries/stacks";
import { stacksWithin } from "./queries/timeline";
import { tracksListed } from "./queries/tracks";
import { type Selection, selectionAt } from "./selection";
import { FILTERS, type FilterName, framesOfTerm, type Matches, termsOf } from "./terms";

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
  searchProblem?: string;
}

/** The keys of the link that leave out a part of the run. */
const NARROWING = [...FILTERS, "from", "to", "tracks"];
export const WHOLE_RUN: Changes = Object.fromEntries(NARROWING.map((key) => [key, undefined]));

dropOnChange("zoom", [...NARROWING, "run", "metric", "flame", "internal", "collapse"]);
dropOnChange("sight", ["run"]);
dropOnChange("calls", ["run"]);
dropOnChange("open", ["tree"]);
dropOnChange("closed", ["tree", "search"]);

const runOf = cached((document: ReportDocument, index: number) => new Run(document, index));

function stacksAt(run: Run, link: Link): Stacks {
  const window = { from: Number(link.from), to: Number(link.to) };
  const marks = (filter: FilterName) => termsOf(link, filter).map((term) => framesOfTerm(run, term).frames);
  const stacks = stacksWithin(
    run,
    window.from < window.to ? withReadings(run, window) : undefined,
    tracksListed(run, link.tracks),
  );
  return filtered(stacks, { focus: marks("focus"), ignore: marks("ignore"), hide: marks("hide") });
}

export function useView(document: ReportDocument): View {
  const link = useLink();
  const data = document.json<ProfileData>();
  const run = runOf(document, Number(link.run) in data.runs ? Number(link.run) : data.firstRun);
  const stacks = useMemo(
    () => stacksAt(run, link),
    [run, link.from, link.to, link.tracks, link.focus, link.ignore, link.hide],
  );
  const search = link.search?.trim();
  const found: Partial<Matches> = useMemo(() => (search ? framesOfTerm(run, search) : {}), [run, search]);
  const selection = useMemo(
    () => selectionAt(run, link),
    [run, link.fn, link.module, link.file, link.line, link.column, link.end],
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
    selection,
    matches: found.frames,
    searchProblem: found.problem,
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
