import { NONE, type Run } from "../model";
import { cached } from "../queries/cached";
import { allStacks, functionOf, rangeOf, type Stacks } from "../queries/stacks";
import { censusesWithin, forEachReading } from "../queries/timeline";

export interface Band {
  fn: number;
  /** Where the file says it comes from, or NONE. */
  range: number;
  peak: number;
  mean: number;
  /** From the first census to the last, along the straight line that fits them best. */
  growth: number;
}

export const censusTimes = cached((stacks: Stacks): Float64Array => {
  const times = stacks.run.numbers("census.time");
  return Float64Array.from(censusesWithin(stacks), (census) => times[census]);
});

/** By falling peak. */
export const bandsOf = cached((stacks: Stacks): Band[] => {
  const times = censusTimes(stacks);
  const middle = times.reduce((sum, time) => sum + time, 0) / times.length;
  const variance = times.reduce((sum, time) => sum + (time - middle) ** 2, 0);
  const weight = variance > 0 ? (times[times.length - 1] - times[0]) / variance : 0;
  const bands = new Map<number, Band>();
  censusesWithin(stacks).forEach((census, index) => {
    forEachReading(stacks, census, (node, bytes) => {
      const fn = functionOf(stacks, node);
      if (fn === NONE) return;
      const band = bands.get(fn) ?? { fn, range: rangeOf(stacks, node), peak: 0, mean: 0, growth: 0 };
      bands.set(fn, band);
      band.peak = Math.max(band.peak, bytes);
      band.mean += bytes / times.length;
      band.growth += bytes * (times[index] - middle) * weight;
    });
  });
  return [...bands.values()].sort((a, b) => b.peak - a.peak);
});

/** The bytes of each of these bands at each census, and last those of all the others. */
export function layersOf(stacks: Stacks, bands: Band[]): Float64Array[] {
  const censuses = censusesWithin(stacks);
  const layers = Array.from({ length: bands.length + 1 }, () => new Float64Array(censuses.length));
  const layerOf = new Map(bands.map(({ fn }, layer) => [fn, layer]));
  censuses.forEach((census, index) => {
    forEachReading(stacks, census, (node, bytes) => {
      const fn = functionOf(stacks, node);
      if (fn !== NONE) layers[layerOf.get(fn) ?? bands.length][index] += bytes;
    });
  });
  return layers;
}

export const isBand = (run: Run, fn: number): boolean =>
  bandsOf(allStacks(run)).some((band) => band.fn === fn);
