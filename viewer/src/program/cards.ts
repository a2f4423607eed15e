// What the box of each step says, and so how large it is.
import { countOf, formatQuantity, formatShare } from "../ui/units";
import type { Program, Step } from "./model";

export interface Card {
  step: Step;
  code: string[];
  /** The lines of each fused producer. */
  fused: string[][];
  timing: string;
  /** From 0 to 1: the step's time, against the longest. */
  heat?: number;
  /** The findings about it. */
  advice: string[];
  width: number;
  height: number;
}

export const LINE = 16;
export const PADDING = 8;
/** Of the page's monospace faces at 12px, the widest. */
const CHARACTER = 7.3;
const COLUMNS = 46;
const MOST_LINES = 3;
const MOST_FUSED = 6;
export const FUSED_INDENT = 44;

function wrap(text: string, columns: number): string[] {
  const lines: string[] = [];
  let rest = text;
  while (rest.length > columns && lines.length < MOST_LINES - 1) {
    const space = rest.lastIndexOf(" ", columns);
    const cut = space > columns / 2 ? space : columns;
    lines.push(rest.slice(0, cut));
    rest = rest.slice(cut).trimStart();
  }
  if (rest) lines.push(rest.length > columns ? `${rest.slice(0, columns - 1)}…` : rest);
  return lines;
}

export const titleOf = ({ name, operation }: Step): string => (name ? `${name} = ${operation}` : operation);
export const fusedHeight = (lines: string[]): number => lines.length * LINE + PADDING;

function timingOf({ time, shared_by }: Step, total: number): string {
  if (time === null) return "";
  const shared = shared_by !== null && shared_by > 1 ? ` · shared by ${countOf(shared_by, "operation")}` : "";
  return `${formatQuantity(time, "microseconds")} · ${formatShare(time, total)}${shared}`;
}

export function cardsOf({ members, findingSteps }: Program): Card[] {
  const { nodes } = members.graph;
  const total = members.metrics.find(({ name }) => name === "time")?.total ?? 0;
  const longest = nodes.reduce((most, { time }) => Math.max(most, time ?? 0), 0);
  const advice = nodes.map((): string[] => []);
  for (const [index, step] of findingSteps.entries()) advice[step].push(members.findings[index].text);

  return nodes.map((step) => {
    const code = wrap(step.code ?? "", COLUMNS);
    const fused = step.fused.slice(0, MOST_FUSED).map((producer) => wrap(producer.code, COLUMNS - 4));
    if (step.fused.length > MOST_FUSED) fused.push([`and ${step.fused.length - MOST_FUSED} more`]);
    const timing = timingOf(step, total);
    const heading = titleOf(step) + (advice[step.id].length > 0 ? " ▲ " : "");
    const widths = [heading, timing, ...code].map((line) => line.length * CHARACTER);
    for (const line of fused.flat()) widths.push(line.length * CHARACTER + FUSED_INDENT + PADDING / 2);
    const lines = 1 + code.length + (timing ? 1 : 0);
    return {
      step,
      code,
      fused,
      timing,
      heat: step.time === null ? undefined : step.time / (longest || 1),
      advice: advice[step.id],
      width: Math.max(...widths) + 2 * PADDING + 4,
      height: fused.reduce((sum, each) => sum + fusedHeight(each) + 3, lines * LINE + 1.5 * PADDING),
    };
  });
}
