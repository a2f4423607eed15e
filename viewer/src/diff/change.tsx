// How a change is spelt and coloured. The spelling is the twin of src/views/diff/wording.cpp.
import { formatCount, formatQuantity } from "../ui/units";
import type { Change } from "./model";

export const difference = (change: Change): number => change.new - change.old;
export const relative = (change: Change): number | null =>
  change.old === 0 ? null : difference(change) / Math.abs(change.old);

export function signedQuantity(value: number, unit: string): string {
  if (value === 0) return "0";
  const size = formatQuantity(Math.abs(value), unit);
  return (value > 0 ? "+" : "-") + (unit === "percent" ? size.replace("%", " pt") : size);
}

export function relativeText(change: Change): string {
  const part = relative(change);
  if (part === null) return "";
  return part >= 9 ? `${formatCount(Math.round(part + 1))}×` : signedQuantity(part, "fraction");
}

export type Direction = "more" | "less" | "noise" | "unknown";

export function direction(change: Change): Direction {
  if (change.significant === null) return "unknown";
  if (!change.significant) return "noise";
  return difference(change) > 0 ? "more" : "less";
}

/** "appeared" or "vanished", for a cost that includes callees. */
export const presence = (total: Change): string | undefined =>
  total.old === 0 ? "appeared" : total.new === 0 ? "vanished" : undefined;

export const MARKS: Record<Direction, string> = { more: "▲", less: "▼", noise: "~", unknown: "?" };

/** A mark and a word, so that nothing depends on telling colours apart. */
export function verdictText(change: Change, status?: string): string {
  if (difference(change) === 0) return "= same";
  const word = change.significant === false ? "noise" : difference(change) > 0 ? "more" : "less";
  return `${MARKS[direction(change)]} ${status ?? word}`;
}

export function Verdict({ change, status }: { change: Change; status?: string }) {
  return <span class={`diff-${direction(change)}`}>{verdictText(change, status)}</span>;
}

/** Stronger colour for a larger part of the cost. */
export const STRENGTHS = [0, 1, 2];

export function fillVariable(change: Change): string {
  if (!change.significant) return `--diff-${direction(change)}`;
  const part = Math.abs(difference(change)) / Math.max(Math.abs(change.old), Math.abs(change.new));
  return `--diff-${direction(change)}-${part < 0.2 ? 0 : part < 0.6 ? 1 : 2}`;
}
