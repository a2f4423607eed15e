import { NONE, type Run } from "../model";
import { cached } from "../queries/cached";
import { type Readings, steadyGrowth } from "../queries/growth";
import { allStacks, functionOf, rangeOf, type Stacks } from "../queries/stacks";
import { censusesWithin, forEachReading } from "../queries/timeline";

export interface Band {
  fn: number;
  /** Where the file says it comes from, or NONE. */
  range: number;
  peak: number;
  mean: number;
  /** How far it climbs to its peak, if it keeps growing; else 0. */
  growth: number;
}

export const censusTimes = cached((stacks: Stacks): Float64Array => {
  const times = stacks.run.numbers("census.time");
  return Float64Array.from(censusesWithin(stacks), (census) => times[census]);
});

/** By falling peak. */
export const bandsOf = cached((stacks: Stacks): Band[] => {
  const times = censusTimes(stacks);
  const readings = new Map<number, Readings>();
  const bands = new Map<number, Band>();
  censusesWithin(stacks).forEach((census, index) => {
    forEachReading(stacks, census, (node, bytes) => {
      const fn = functionOf(stacks, node);
      if (fn === NONE) return;
      const band = bands.get(fn) ?? { fn, range: rangeOf(stacks, node), peak: 0, mean: 0, growth: 0 };
      bands.set(fn, band);
      band.peak = Math.max(band.peak, bytes);
      band.mean += bytes / times.length;
      if (!readings.has(fn)) readings.set(fn, []);
      readings.get(fn)?.push([index, bytes]);
    });
  });
  for (const [fn, band] of bands) band.growth = steadyGrowth(readings.get(fn) ?? [], times.length);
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
