import type { Fact, Warning } from "../shell/header";
import { estimateMark, formatQuantity, formatShare } from "../ui/units";
import { isTime, type Metric } from "./model";
import { metricName } from "./names";
import { accuracyOf, costThrough, totalOf } from "./queries/aggregate";
import { cached } from "./queries/cached";
import { markFrames, type Stacks } from "./queries/stacks";
import { samplesWithin } from "./queries/timeline";
import { spreadOf } from "./runs/spread";
import type { View } from "./view";

const MOST_METRICS = 5;

function metricFact(stacks: Stacks, metric: Metric): Fact {
  const total = totalOf(stacks, metric);
  const approximate = accuracyOf(stacks, metric) === "estimated";
  const name = metric.role === "allocation" ? "allocated" : metricName(metric);
  // Only a price has these units, and the Bill's is that of the whole jobs.
  const part = ["hours", "money"].includes(metric.unit) ? " in this code" : "";
  const ofWhole = stacks.whole ? "" : ` (${formatShare(total, metric.total)} of all)`;
  return {
    value: estimateMark(total, approximate) + formatQuantity(total, metric.unit),
    label: name + part + ofWhole,
  };
}

function collectorFacts(stacks: Stacks): Fact[] {
  const { run } = stacks;
  const time = stacks.metrics.find(isTime);
  if (!time || !run.header.kinds.includes("gc")) return [];
  const cost = costThrough(
    stacks,
    time,
    markFrames(run, (frame) => run.header.kinds[run.frames.function[frame]] === "gc"),
  );
  return cost > 0 ? [{ value: formatShare(cost, totalOf(stacks, time)), label: "in GC" }] : [];
}

function peakFacts(stacks: Stacks): Fact[] {
  const levels = stacks.run.numbers("sample.heap");
  const peak =
    levels.length > 0 ? samplesWithin(stacks).reduce((most, at) => Math.max(most, levels[at] || 0), 0) : 0;
  const spaces = stacks.run.header.peakMemory.map(([space, bytes]) => [`peak in ${space}`, bytes] as const);
  return [["peak vector heap", peak] as const, ...spaces]
    .filter(([, bytes]) => bytes > 0)
    .map(([label, bytes]) => ({ value: formatQuantity(bytes, "bytes"), label }));
}

const facts = cached((stacks: Stacks): Fact[] => {
  const { run } = stacks;
  if (run.header.failure !== null) return [{ value: "Failed", label: run.header.name }];
  const first = run.metrics[run.header.defaultMetric];
  const metrics = [...stacks.metrics].sort((a, b) => Number(b === first) - Number(a === first));
  // A total of 100% says nothing.
  const shown = metrics.filter(
    ({ unit }) => unit !== "percent" || metrics.every((other) => other.unit === unit),
  );
  const spread = spreadOf(run.numbers("runTimes"));
  return [
    ...shown.slice(0, MOST_METRICS).map((metric) => metricFact(stacks, metric)),
    ...collectorFacts(stacks),
    ...(spread ? [{ value: formatQuantity(spread.mean, "microseconds"), label: "mean run time" }] : []),
    ...peakFacts(stacks),
  ];
});

export const factsOf = ({ stacks }: View): Fact[] => facts(stacks);

export function warningsOf({ data, run }: View): Warning[] {
  const own = run.header.warnings.filter((text) => !data.warnings.some((warning) => warning.text === text));
  return [...own.map((text) => ({ text, file: null, line: null })), ...data.warnings];
}
