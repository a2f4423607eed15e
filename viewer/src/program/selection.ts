// The link names either a step of the graph or a node of the tree; the other follows from it.
import type { Changes, Link } from "../shell/link";
import { NONE, type Program } from "./model";

export interface PaneProps {
  program: Program;
  /** A step or a node, whichever the pane shows. */
  selected: number;
}

export const selectingStep = (step: number): Changes => ({ step, node: undefined });
export const selectingNode = (node: number): Changes => ({ node, step: undefined });

export function selectionAt(program: Program, link: Link): { step: number; node: number } {
  const step = Number(link.step);
  if (step in program.stepNodes) return { step, node: program.stepNodes[step] };
  const node = Number(link.node);
  if (node in program.parents) return { step: program.stepAround(node)?.id ?? NONE, node };
  return { step: NONE, node: NONE };
}
