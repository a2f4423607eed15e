// A run's samples, events and heap censuses in time. Its windows are the twin of src/profile/window.h.
import { secondsIn } from "../../ui/units";
import { isTime, type Metric, NONE, type Run } from "../model";
import { cached } from "./cached";
import { allStacks, destinationOf, type Stacks, type Window } from "./stacks";

export const sampleNodes = cached((run: Run) => run.indexes("sample.node"));
/** Empty if the run has just one track. */
export const sampleTracks = cached((run: Run) => run.indexes("sample.track"));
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
  run.metrics.find((metric) => isTime(metric) && hasSamples(run, metric));

/** When each sample starts, in microseconds; empty if that is unknown. */
export const sampleStarts = cached((run: Run): Float64Array => {
  const clock = clockOf(run);
  if (run.has("sample.start") || !clock) return run.numbers("sample.start");
  const scale = (secondsIn(clock.unit) ?? 0) * 1e6;
  const lengths = sampleValues(run, clock);
  const starts = new Float64Array(lengths.length);
  const [tracks, elapsed] = [sampleTracks(run), new Float64Array(run.header.tracks.length + 1)];
  for (let sample = 0; sample < starts.length; sample++) {
    const track = tracks[sample] ?? 0;
    starts[sample] = elapsed[track];
    elapsed[track] += lengths[sample] * scale;
  }
  return starts;
});

/** When each sample ends, in microseconds; empty without a clock. */
export const sampleEnds = cached((run: Run): Float64Array => {
  const clock = clockOf(run);
  if (!clock) return new Float64Array();
  const [lengths, scale] = [sampleValues(run, clock), (secondsIn(clock.unit) ?? 0) * 1e6];
  return sampleStarts(run).map((start, sample) => start + lengths[sample] * scale);
});

/** A span can be longer than the window, so it counts by the part that is inside. Events count whole. */
const cutsSamples = (run: Run): boolean =>
  run.has("sample.start") && !run.header.holdsEvents && !!clockOf(run);

const holds = (window: Window | undefined, time: number) =>
  !window || (time >= window.from && time < window.to);

function indexesWhere(size: number, wanted: (index: number) => boolean): Int32Array {
  const indexes = new Int32Array(size);
  let count = 0;
  for (let index = 0; index < size; index++) if (wanted(index)) indexes[count++] = index;
  return indexes.subarray(0, count);
}

const samplesInWindow = cached(({ run, window }: Stacks) => {
  const starts = sampleStarts(run);
  const ends = window && cutsSamples(run) ? sampleEnds(run) : starts;
  return indexesWhere(
    sampleNodes(run).length,
    (sample) =>
      !window ||
      holds(window, starts[sample]) ||
      (starts[sample] < window.from && ends[sample] > window.from),
  );
});

/** The part of each sample's value that lies in the window. A count goes by its start. */
export const valuesWithin = cached(({ run, window }: Stacks, metric: Metric): Float64Array => {
  if (!window || !cutsSamples(run)) return sampleValues(run, metric);
  const [starts, ends] = [sampleStarts(run), sampleEnds(run)];
  return sampleValues(run, metric).map((value, sample) => {
    const [start, end] = [starts[sample], ends[sample]];
    if (metric.unit === "count" || end <= start) return holds(window, start) ? value : 0;
    return value * (Math.max(0, Math.min(end, window.to) - Math.max(start, window.from)) / (end - start));
  });
});

/** The samples of the kept tracks that are in the window, whether or not a filter has dropped their stacks. */
export const samplesWithin = cached((stacks: Stacks) => {
  const [{ tracks }, samples, trackOf] = [stacks, samplesInWindow(stacks), sampleTracks(stacks.run)];
  return tracks ? samples.filter((sample) => tracks[trackOf[sample]]) : samples;
});

/** Visits the costs in the window, of all tracks and by the run's own nodes. */
export function forEachTrackCost(
  stacks: Stacks,
  metric: Metric,
  visit: (track: number, node: number, value: number) => void,
) {
  const { run } = stacks;
  if (hasSamples(run, metric)) {
    const [tracks, nodes, values] = [sampleTracks(run), sampleNodes(run), valuesWithin(stacks, metric)];
    for (const sample of samplesInWindow(stacks)) visit(tracks[sample] ?? 0, nodes[sample], values[sample]);
  }
  if (stacks.window) return;
  const [tracks, nodes, values] = ["track", "node", "value"].map((column) =>
    run.numbers(`byTrack.${metric.index}.${column}`),
  );
  for (let cost = 0; cost < values.length; cost++) visit(tracks[cost], nodes[cost], values[cost]);
}

export const keptSamples = cached((stacks: Stacks) => {
  const nodes = sampleNodes(stacks.run);
  return samplesWithin(stacks).filter((sample) => destinationOf(stacks, nodes[sample]) !== NONE);
});

export const censusesWithin = cached(({ run, window }: Stacks) => {
  const times = run.numbers("census.time");
  return indexesWhere(times.length, (census) => holds(window, times[census]));
});

const readingNodes = cached((run: Run) => run.indexes("reading.node"));

/** Visits the bands that are left in one census. */
export function forEachReading(stacks: Stacks, census: number, visit: (node: number, bytes: number) => void) {
  const { run } = stacks;
  const [ends, nodes, bytes] = [run.numbers("census.end"), readingNodes(run), run.numbers("reading.bytes")];
  for (let reading = ends[census - 1] ?? 0; reading < ends[census]; reading++) {
    const node = destinationOf(stacks, nodes[reading]);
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
  forEachTrackCost(stacks, metric, (track, node, value) => {
    if (!stacks.tracks || stacks.tracks[track]) self[node] += value;
  });
  return self;
});

const asEstimate = cached(
  (metric: Metric): Metric => (metric.adding === "peak" ? metric : { ...metric, accuracy: "estimated" }),
);

/** The stacks of a stretch of time, of some tracks, or both. Metrics that are not known so are left out. */
export function stacksWithin(run: Run, window?: Window, tracks?: Uint8Array): Stacks {
  const timed = (metric: Metric) => sampleStarts(run).length > 0 && hasSamples(run, metric);
  const metrics = run.metrics.filter((metric) =>
    metric.adding === "peak" ? !tracks : !window || timed(metric),
  );
  if (metrics.length === 0 || !(window || tracks)) return allStacks(run);
  const stacks: Stacks = {
    ...allStacks(run),
    // A joined sample has just one of its stacks.
    metrics: run.header.thinnedFrom === null ? metrics : metrics.map(asEstimate),
    window,
    tracks,
    whole: false,
    self: (metric) => selfWithin(stacks, metric),
    statedTotals: () => undefined,
  };
  return stacks;
}
