// The one filter that every panel follows. It lives in the URL's fragment.
import { go, type Link } from "../shell/link";
import { DIMENSIONS, type Dimension, type Keys, type Ledger } from "./data";

export interface Filter {
  /** The chosen index in each dimension that has one. That of a name which the page lacks matches nothing. */
  chosen: Partial<Record<Dimension, number>>;
  /** The first and last period. */
  periods?: readonly [number, number];
}

export function filterAt(link: Link, ledger: Ledger): Filter {
  const chosen: Filter["chosen"] = {};
  for (const dimension of DIMENSIONS) {
    const label = link[dimension];
    if (!label || (dimension === "wait" && !ledger.byWait)) continue;
    const index = ledger.labels[dimension].indexOf(label);
    chosen[dimension] = index < 0 ? ledger.labels[dimension].length : index;
  }
  const [first, last] = [Number(link.from), Number(link.to)];
  const valid = first in ledger.periodStart && last in ledger.periodStart && first <= last;
  return { chosen, periods: valid ? [first, last] : undefined };
}

/** Whether nothing but time narrows the jobs. */
export const holdsEveryone = (ledger: Ledger, { chosen }: Filter): boolean =>
  !ledger.picked && Object.keys(chosen).length === 0;
export const isUnfiltered = (ledger: Ledger, filter: Filter): boolean =>
  !filter.periods && holdsEveryone(ledger, filter);

/** Chooses a value, or lets go of it if it is the chosen one. */
export function toggle(ledger: Ledger, filter: Filter, dimension: Dimension, index: number): void {
  go({ [dimension]: filter.chosen[dimension] === index ? undefined : ledger.labels[dimension][index] });
}

/** A panel that offers a dimension's values shows them all, so that another can be chosen. */
export function without(filter: Filter, dimension: Dimension): Filter {
  const { [dimension]: _, ...chosen } = filter.chosen;
  return { ...filter, chosen };
}

/** The cells or jobs that pass. A job runs on from its period to the one in `lastPeriod`. */
export function passing(keys: Keys, filter: Filter, lastPeriod: ArrayLike<number> = keys.period): Int32Array {
  let rows = new Int32Array(keys.period.length).map((_, row) => row);
  for (const dimension of DIMENSIONS) {
    const [column, wanted] = [keys[dimension], filter.chosen[dimension]];
    if (wanted !== undefined) rows = rows.filter((row) => column[row] === wanted);
  }
  if (!filter.periods) return rows;
  const [first, last] = filter.periods;
  return rows.filter((row) => lastPeriod[row] >= first && keys.period[row] <= last);
}

/** The listed jobs that pass. */
export const jobsPassing = (ledger: Ledger, filter: Filter): Int32Array =>
  passing(ledger.listed, filter, ledger.job("lastPeriod")).filter((job) => ledger.picked?.has(job) ?? true);
