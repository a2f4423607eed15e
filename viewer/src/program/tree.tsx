import { useMemo } from "preact/hooks";
import { TreeTable } from "../ui/tree_table";
import { NONE, type Program } from "./model";
import { type PaneProps, selectingNode } from "./selection";

const CATEGORIES = [
  ["acc", "array computation"],
  ["fun", "function"],
  ["exp", "scalar expression"],
  ["primfun", "primitive"],
  ["tuple", "part of a tuple"],
  ["array", "literal"],
  ["boundary", "stencil's boundary"],
];

const isScalar = (program: Program, node: number): boolean =>
  program.category(node) === "exp" || /^(Lam|Body|SnocTup)$/.test(program.label(node));

/** Scalar code is folded where it starts, so one click shows all of it. */
function startsOpen(program: Program, node: number): boolean {
  const parent = program.parents[node];
  return parent === NONE || !isScalar(program, node) || isScalar(program, parent);
}

/** A let in the body of a let is the next of a list, and stands under it as in the text. */
function continuesList(program: Program, node: number): boolean {
  const [label, parent] = [program.label(node), program.parents[node]];
  return /^(Alet|Let)$/.test(label) && program.label(parent) === label && node === parent - 1;
}

function ancestorsOf({ parents }: Program, node: number): number[] {
  const ancestors: number[] = [];
  for (let at = parents[node] ?? NONE; at !== NONE; at = parents[at]) ancestors.push(at);
  return ancestors;
}

/** What a row says after its label: the text that it hides, or else what the label leaves out. */
function noteOf(program: Program, node: number, open: boolean): string {
  if (open || program.isLeaf(node)) return program.step(node)?.name ?? program.detail(node);
  const [begin, end] = program.extent(node);
  return program.members.text
    .slice(begin, Math.min(end, begin + 2000))
    .replace(/\s+/g, " ")
    .slice(0, 200);
}

export function ProgramTree({ program, selected }: PaneProps) {
  const tree = useMemo(
    () => ({ roots: [program.root], children: (node: number) => program.children(node) }),
    [program],
  );
  return (
    <TreeTable
      label="Tree"
      class="program-tree mono"
      rowHeight={20}
      tree={tree}
      idOf={String}
      startsOpen={(node) => startsOpen(program, node)}
      continues={(node) => continuesList(program, node)}
      columns={[]}
      heading={
        <div class="pane-head">
          <h2>Tree</h2>
          <ul class="legend" aria-label="Categories">
            {CATEGORIES.map(([category, meaning]) => (
              <li key={category} title={meaning}>
                <span class={`swatch is-${category}`} /> {category}
              </li>
            ))}
          </ul>
        </div>
      }
      name={(node, open) => (
        <>
          <span class={`node-label is-${program.category(node)}`} title={program.category(node)}>
            {program.label(node)}
          </span>
          <span class="muted">{noteOf(program, node, open)}</span>
        </>
      )}
      selected={(node) => node === selected}
      aboveSelection={() => ancestorsOf(program, selected)}
      selecting={selectingNode}
    />
  );
}
