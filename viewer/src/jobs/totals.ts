// Sums of the cells that pass a filter: the twin of src/jobs/usage.h.
import type { Dimension, Ledger } from "./data";
import { type Filter, passing } from "./filter";

/** Cells and jobs have these alike. A column is empty where the logs know nothing of it. */
export const BILL_MEASURES = [
  "cost",
  "wastedCost",
  "billing",
  "wastedBilling",
  "gpuIdle",
  "gpuMeasured",
  "gpuAtPeak",
  "energy",
  "estimatedEnergy",
  "metered",
] as const;
export type Bill = Record<(typeof BILL_MEASURES)[number], number>;

const MEASURES = [
  ...BILL_MEASURES,
  "started",
  "core",
  "gpu",
  "wasted",
  "cpuUsed",
  "unmeasured",
  "memoryUsed",
  "memoryHeld",
  "wallUsed",
  "wallHeld",
] as const;

/** `index` is that of the value or period that was summed by. Times are in seconds. */
export type Totals = Record<(typeof MEASURES)[number] | "jobs" | "index", number>;

/** One for each value of `by`, or just one. */
export function sumCells(ledger: Ledger, filter: Filter, by?: Dimension | "period"): Totals[] {
  const rows = passing(ledger.cells, filter);
  const groups = by ? ledger.cells[by] : new Int32Array(ledger.cells.period.length);
  const size = by === "period" ? ledger.periodStart.length : by ? ledger.labels[by].length : 1;
  const sum = (measure: string, among = rows) => {
    const [values, sums] = [ledger.cell(measure), new Float64Array(size)];
    if (values.length === 0) return sums;
    for (const row of among) if (groups[row] >= 0) sums[groups[row]] += values[row];
    return sums;
  };
  const sums = MEASURES.map((measure) => [measure, sum(measure)] as const);
  // The jobs that were already running when the chosen time began count too.
  const carried = sum(
    "carried",
    rows.filter((row) => ledger.cells.period[row] === filter.periods?.[0]),
  );
  return Array.from({ length: size }, (_, index) => {
    const totals = Object.fromEntries(sums.map(([measure, values]) => [measure, values[index]])) as Totals;
    return { ...totals, index, jobs: totals.started + carried[index] };
  });
}

/** How many of the jobs that started waited for each band of time. */
export function countWaits(ledger: Ledger, filter: Filter): number[] {
  const rows = passing(ledger.cells, filter);
  return ledger.labels.wait.map((_, band) => {
    const counts = ledger.cell(`waits${band}`);
    return rows.reduce((sum, row) => sum + counts[row], 0);
  });
}

const ratio = (used: number, held: number) => (held > 0 ? used / held : null);
export const cpuEfficiency = (totals: Totals) => ratio(totals.cpuUsed, totals.core - totals.unmeasured);
export const memoryEfficiency = (totals: Totals) => ratio(totals.memoryUsed, totals.memoryHeld);
export const wallEfficiency = (totals: Totals) => ratio(totals.wallUsed, totals.wallHeld);

export const hours = (seconds: number): number => seconds / 3600;

/** Unknown if no run was lost and none has a CPU time. */
export const wastedHours = (totals: Totals): number | null =>
  totals.wasted === 0 && totals.unmeasured > 0 && cpuEfficiency(totals) === null
    ? null
    : hours(totals.wasted);

/** Money and kilowatt-hours are written in ten-thousandths. */
export const inUnits = (parts: number): number => parts / 1e4;

export const gpuEfficiency = ({ gpuMeasured, gpuIdle }: Bill) => ratio(gpuMeasured - gpuIdle, gpuMeasured);
export const knowsGpuUse = (ledger: Ledger): boolean => ledger.job("gpuIdle").length > 0;
/** Slurm keeps only the busiest moment of a job's GPUs. */
export const hasGpuPeaks = (ledger: Ledger): boolean =>
  ledger.cell("gpuAtPeak").some((seconds) => seconds > 0);
