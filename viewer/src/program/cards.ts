// What the box of each step says, and so how large it is.
import { countOf, formatQuantity, formatShare } from "../ui/units";
import type { Program, Step } from "./model";

export interface Card {
  step: Step;
  code: string[];
  /** The lines of each fused producer. */
  fused: string[][];
  timing: string[];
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
const COLUMNS = 30;
const MOST_LINES = 4;
const MOST_FUSED = 6;

function wrap(text: string): string[] {
  const lines: string[] = [];
  let rest = text;
  while (rest.length > COLUMNS && lines.length < MOST_LINES - 1) {
    const space = rest.lastIndexOf(" ", COLUMNS);
    const cut = space > COLUMNS / 2 ? space : COLUMNS;
    lines.push(rest.slice(0, cut));
    rest = rest.slice(cut).trimStart();
  }
  if (rest) lines.push(rest.length > COLUMNS ? `${rest.slice(0, COLUMNS - 1)}…` : rest);
  return lines;
}

/** Each part of the code that does not fit beside the others starts a line. */
const linesOf = (code: string): string[] =>
  code.length <= COLUMNS ? wrap(code) : code.split(" · ").slice(0, MOST_LINES).flatMap(wrap);

export const titleOf = ({ name, operation }: Step): string => (name ? `${name} = ${operation}` : operation);
export const fusedHeight = (lines: string[]): number => (1 + lines.length) * LINE + PADDING / 2;

function timingOf({ time, shared_by }: Step, total: number): string[] {
  if (time === null) return [];
  const own = `${formatQuantity(time, "microseconds")} · ${formatShare(time, total)}`;
  return shared_by !== null && shared_by > 1 ? [own, `shared by ${countOf(shared_by, "operation")}`] : [own];
}

export function cardsOf({ members, findingSteps, kernelTime }: Program): Card[] {
  const { nodes } = members.graph;
  const longest = nodes.reduce((most, { time }) => Math.max(most, time ?? 0), 0);
  const advice = nodes.map((): string[] => []);
  for (const [index, step] of findingSteps.entries()) advice[step].push(members.findings[index].text);

  return nodes.map((step) => {
    const code = linesOf(step.code ?? "");
    const fused = step.fused.slice(0, MOST_FUSED).map((producer) => linesOf(producer.code));
    if (step.fused.length > MOST_FUSED) fused.push([`and ${step.fused.length - MOST_FUSED} more`]);
    const timing = timingOf(step, kernelTime);
    const heading = titleOf(step) + (advice[step.id].length > 0 ? " ▲ " : "");
    const widths = [heading, ...timing, ...code].map((line) => line.length * CHARACTER);
    for (const line of fused.flat()) widths.push(line.length * CHARACTER + PADDING / 2);
    const lines = 1 + code.length + timing.length;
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
