// Sums of some listed jobs alone, for a search or a name, by which the page's own sums are not divided.
import { DIMENSIONS, type Keys, type Ledger } from "./data";
import { billOf, figuresOf } from "./listed";

type Measures = Record<string, number>;

/** The twin of Usage::of in src/jobs/usage.cpp. */
function measuresOf(ledger: Ledger, job: number): Measures {
  const one = figuresOf(ledger, job);
  const ifKnown = (efficiency: number | null, value: number | null) =>
    efficiency === null ? 0 : (value ?? 0);
  return {
    ...billOf(ledger, job),
    core: one.core ?? 0,
    gpu: one.gpu ?? 0,
    wasted: one.wasted ?? 0,
    cpuUsed: ifKnown(one.cpuEfficiency, one.cpuUsed),
    unmeasured: (one.core ?? 0) - ifKnown(one.cpuEfficiency, one.core),
    memoryUsed: ifKnown(one.memoryEfficiency, one.memoryUsed),
    memoryHeld: ifKnown(one.memoryEfficiency, one.memoryHeld),
    wallUsed: ifKnown(one.wallEfficiency, one.wall),
    wallHeld: one.wallHeld ?? 0,
  };
}

/** The share of the job that falls in each of its periods. `edges` are their bounds, in Unix seconds. */
function* sharesOf(ledger: Ledger, job: number, edges: number[]): Generator<[period: number, share: number]> {
  const [first, last] = [ledger.listed.period[job], ledger.job("lastPeriod")[job]];
  if (first < 0) return yield [first, 1];
  const start = ledger.job("start")[job] - ledger.job("zoneShift")[job];
  const seconds = ledger.job("wallSeconds")[job] + ledger.job("suspended")[job];
  for (let period = first; period <= last; period++)
    yield [period, (Math.min(edges[period + 1], start + seconds) - Math.max(edges[period], start)) / seconds];
}

function waitBand(ledger: Ledger, wait: number): number {
  const band = ledger.waitBandEnds.findIndex((end) => wait < end);
  return band < 0 ? ledger.waitBandEnds.length : band;
}

/** The ledger with cells that hold only these jobs. */
export function narrowedTo(ledger: Ledger, jobs: readonly number[]): Ledger {
  const edges = [ledger.firstInstant];
  for (const seconds of ledger.periodSeconds) edges.push(edges[edges.length - 1] + seconds);
  const cells = new Map<string, { job: number; period: number; sums: Measures }>();
  for (const job of jobs) {
    const key = DIMENSIONS.map((dimension) => ledger.listed[dimension][job]).join();
    const measures = Object.entries(measuresOf(ledger, job));
    const wait = ledger.job("waitSeconds")[job];
    for (const [period, share] of sharesOf(ledger, job, edges)) {
      const cell = cells.get(`${key},${period}`) ?? { job, period, sums: {} };
      cells.set(`${key},${period}`, cell);
      const add = (measure: string, value: number) => {
        cell.sums[measure] = (cell.sums[measure] ?? 0) + value;
      };
      for (const [measure, value] of measures) add(measure, value * share);
      const starts = period === ledger.listed.period[job];
      add(starts ? "started" : "carried", 1);
      if (starts && wait >= 0) add(`waits${waitBand(ledger, wait)}`, 1);
    }
  }
  const all = [...cells.values()];
  const keys = DIMENSIONS.map((name) => [name, Int32Array.from(all, ({ job }) => ledger.listed[name][job])]);
  return {
    ...ledger,
    outline: undefined,
    picked: new Set(jobs),
    cells: { ...Object.fromEntries(keys), period: Int32Array.from(all, ({ period }) => period) } as Keys,
    cell: (measure) => Float64Array.from(all, ({ sums }) => sums[measure] ?? 0),
  };
}
