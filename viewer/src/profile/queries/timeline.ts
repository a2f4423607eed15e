// A run's samples, events and heap censuses in time.
import { secondsIn } from "../../ui/units";
import { type Metric, NONE, type Run } from "../model";
import { cached } from "./cached";
import { allStacks, bearerOf, type Stacks, type Window } from "./stacks";

export const sampleNodes = cached((run: Run) => run.indexes("sample.node"));
export const hasSamples = (run: Run, metric: Metric): boolean => run.has(`sample.${metric.index}`);

export const sampleValues = cached((run: Run, { index, followsHeap }: Metric): Float64Array => {
  const stored = run.numbers(`sample.${index}`);
  if (!followsHeap) return stored;
  const levels = run.numbers("sample.heap");
  return stored.map(
    (rest, sample) => rest + (Math.max(0, followsHeap * (levels[sample] - levels[sample - 1])) || 0),
  );
});

/** The metric that says how long each sample took, if there is one. */
export const clockOf = (run: Run): Metric | undefined =>
  run.metrics.find((metric) => metric.name === "time" && secondsIn(metric.unit) && hasSamples(run, metric));

/** When each sample starts, in microseconds; empty if that is unknown. */
export const sampleStarts = cached((run: Run): Float64Array => {
  const clock = clockOf(run);
  if (run.has("sample.start") || !clock) return run.numbers("sample.start");
  const scale = (secondsIn(clock.unit) ?? 0) * 1e6;
  const lengths = sampleValues(run, clock);
  const starts = new Float64Array(lengths.length);
  for (let sample = 1; sample < starts.length; sample++) {
    starts[sample] = starts[sample - 1] + lengths[sample - 1] * scale;
  }
  return starts;
});

const holds = (window: Window | undefined, time: number) =>
  !window || (time >= window.from && time < window.to);

function indexesWithin(size: number, times: Float64Array, window: Window | undefined): Int32Array {
  const indexes = new Int32Array(size);
  let count = 0;
  for (let index = 0; index < size; index++) if (holds(window, times[index])) indexes[count++] = index;
  return indexes.subarray(0, count);
}

/** The samples that start in the window, whether or not a filter has dropped their stacks. */
export const samplesWithin = cached(({ run, window }: Stacks) =>
  indexesWithin(sampleNodes(run).length, sampleStarts(run), window),
);

export const keptSamples = cached((stacks: Stacks) => {
  const nodes = sampleNodes(stacks.run);
  return samplesWithin(stacks).filter((sample) => bearerOf(stacks, nodes[sample]) !== NONE);
});

export const censusesWithin = cached(({ run, window }: Stacks) => {
  const times = run.numbers("census.time");
  return indexesWithin(times.length, times, window);
});

const readingNodes = cached((run: Run) => run.indexes("reading.node"));

/** Visits the bands that are left in one census. */
export function forEachReading(stacks: Stacks, census: number, visit: (node: number, bytes: number) => void) {
  const { run } = stacks;
  const [ends, nodes, bytes] = [run.numbers("census.end"), readingNodes(run), run.numbers("reading.bytes")];
  for (let reading = ends[census - 1] ?? 0; reading < ends[census]; reading++) {
    const node = bearerOf(stacks, nodes[reading]);
    if (node > 0) visit(node, bytes[reading]);
  }
}

/** For each group of nodes, its largest sum within one census. */
export function peaks(stacks: Stacks, groups: number, groupOf: (node: number) => number): Float64Array {
  const highest = new Float64Array(groups);
  const sums = new Float64Array(groups);
  const summedIn = new Int32Array(groups).fill(NONE);
  for (const census of censusesWithin(stacks)) {
    forEachReading(stacks, census, (node, bytes) => {
      const group = groupOf(node);
      if (group === NONE) return;
      sums[group] = (summedIn[group] === census ? sums[group] : 0) + bytes;
      summedIn[group] = census;
      highest[group] = Math.max(highest[group], sums[group]);
    });
  }
  return highest;
}

const selfWithin = cached((stacks: Stacks, metric: Metric): Float64Array => {
  if (metric.adding === "peak") return peaks(stacks, stacks.size, (node) => node);
  const self = new Float64Array(stacks.size);
  const [nodes, values] = [sampleNodes(stacks.run), sampleValues(stacks.run, metric)];
  for (const sample of samplesWithin(stacks)) self[nodes[sample]] += values[sample];
  return self;
});

/** The stacks of a stretch of time. Metrics that are not known over time are left out. */
export function stacksWithin(run: Run, window: Window): Stacks {
  const timed = sampleStarts(run).length > 0;
  const metrics = run.metrics.filter(
    (metric) => metric.adding === "peak" || (timed && hasSamples(run, metric)),
  );
  if (metrics.length === 0) return allStacks(run);
  const stacks: Stacks = {
    ...allStacks(run),
    metrics,
    window,
    whole: false,
    self: (metric) => selfWithin(stacks, metric),
    statedTotals: () => undefined,
  };
  return stacks;
}
