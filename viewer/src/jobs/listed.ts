// The jobs that the page lists one by one. A job is its index in the `job.` columns.
import { type Dimension, type Ledger, OWNERS } from "./data";
import { BILL_MEASURES, type Bill, gpuEfficiency, inUnits } from "./totals";

export const nameOf = (ledger: Ledger, job: number): string => ledger.names[ledger.job("name")[job]];
export const labelOf = (ledger: Ledger, dimension: Dimension, job: number): string =>
  ledger.labels[dimension][ledger.listed[dimension][job]];
export const profilesOf = (ledger: Ledger, job: number) =>
  ledger.profiles.filter(({ document }) => ledger.job(`profile${document}`)[job] === 1);

const ratio = (used: number | null, held: number | null) => (used !== null && held ? used / held : null);

/** With 0 for what is unknown, to add up. */
export const billOf = (ledger: Ledger, job: number): Bill =>
  Object.fromEntries(BILL_MEASURES.map((name) => [name, Math.max(ledger.job(name)[job] ?? 0, 0)])) as Bill;

/** The twin of src/jobs/job.h, in seconds and bytes. Null is unknown. */
export function figuresOf(ledger: Ledger, job: number) {
  const figure = (name: string, scale = 1) => {
    const value = ledger.job(name)[job];
    return value === undefined || value < 0 ? null : value * scale;
  };
  const [cores, gpus, wall] = [figure("cores"), figure("gpus"), figure("wallSeconds") ?? 0];
  const core = cores === null ? null : cores * wall - ledger.job("releasedCore")[job];
  const gpu = gpus === null ? null : gpus * wall - ledger.job("releasedGpu")[job];
  const [cpuIsBound, memoryIsBound] = [figure("cpuIsBound") === 1, figure("memoryIsBound") === 1];
  const cpuUsed = figure("cpuMilliseconds", 0.001);
  const [memoryUsed, memoryHeld] = [figure("memoryUsed", 1024), figure("memoryHeld", 1024)];
  const bill = billOf(ledger, job);
  return {
    ...{ cores, gpus, wall, core, gpu, cpuUsed, cpuIsBound, memoryUsed, memoryHeld, memoryIsBound },
    nodes: figure("nodes"),
    start: figure("start"),
    wait: figure("waitSeconds"),
    wasted: figure("wasted"),
    wallHeld: figure("wallHeld"),
    cost: figure("cost", inUnits(1)),
    billing: figure("billing"),
    energy: figure("energy", inUnits(1)),
    energyIsEstimate: bill.estimatedEnergy > 0,
    gpuEfficiency: gpuEfficiency(bill),
    gpuIsPeak: bill.gpuAtPeak > 0,
    cpuEfficiency: cpuIsBound ? null : ratio(cpuUsed, core),
    memoryEfficiency: memoryIsBound ? null : ratio(memoryUsed, memoryHeld),
    wallEfficiency: ratio(wall, figure("wallHeld")),
  };
}
export type Figures = ReturnType<typeof figuresOf>;

/** What picks jobs one by one, where the sums cannot. */
export interface Picks {
  /** Each word must be somewhere in the job's id, name, user, account, queue or outcome. */
  q?: string;
  name?: string;
  /** The index of a profile's document. */
  profile?: string;
}

/** Undefined if nothing is picked. */
export function pickedJobs(ledger: Ledger, { q = "", name, profile }: Picks): number[] | undefined {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0 && !name && !profile) return undefined;
  const hasWords = (job: number) => {
    const labels = [...OWNERS, "outcome" as const].map((dimension) => labelOf(ledger, dimension, job));
    const text = `${ledger.ids[job]} ${nameOf(ledger, job)} ${labels.join(" ")}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return [...ledger.ids.keys()].filter(
    (job) =>
      (!name || nameOf(ledger, job) === name) &&
      (!profile || profilesOf(ledger, job).some(({ document }) => String(document) === profile)) &&
      hasWords(job),
  );
}
