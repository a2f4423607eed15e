import { useMemo, useState } from "preact/hooks";
import { Grid } from "../ui/grid";
import { NONE, type Program } from "./model";

export interface PaneProps {
  program: Program;
  selected: number;
  onSelect(selected: number): void;
}

const CATEGORIES = [
  ["acc", "array computation"],
  ["fun", "function"],
  ["exp", "scalar expression"],
  ["primfun", "primitive"],
  ["tuple", "part of a tuple"],
  ["array", "literal"],
  ["boundary", "stencil's boundary"],
];
const INDENT = 14;
/** Deeper rows start again from the left, and say their depth. */
const INDENT_LEVELS = 24;

interface Row {
  node: number;
  depth: number;
  indent: number;
  open: boolean;
}

const isScalar = (program: Program, node: number): boolean =>
  program.category(node) === "exp" || /^(Lam|Body|SnocTup)$/.test(program.label(node));

/** Scalar code is folded where it starts, so one click shows all of it. */
function startsOpen(program: Program, node: number): boolean {
  const parent = program.parents[node];
  return parent === NONE || !isScalar(program, node) || isScalar(program, parent);
}

function rowsInSight(program: Program, toggled: Map<number, boolean>): Row[] {
  const rows: Row[] = [];
  const pending = [{ node: program.root, depth: 0, indent: 0, open: false }];
  for (let row = pending.pop(); row; row = pending.pop()) {
    row.open = toggled.get(row.node) ?? startsOpen(program, row.node);
    rows.push(row);
    if (!row.open) continue;
    const label = program.label(row.node);
    for (const [fromRight, node] of program.children(row.node).reverse().entries()) {
      // A let in the body of a let is the next of a list, and stands under it as in the text.
      const listed = fromRight === 0 && /^(Alet|Let)$/.test(label) && program.label(node) === label;
      pending.push({ node, depth: row.depth + 1, indent: row.indent + (listed ? 0 : 1), open: false });
    }
  }
  return rows;
}

/** What a row says after its label: the text that it hides, or else what the label leaves out. */
function noteOf(program: Program, { node, open }: Row): string {
  if (open || program.isLeaf(node)) return program.step(node)?.name ?? program.detail(node);
  const [begin, end] = program.extent(node);
  return program.members.text
    .slice(begin, Math.min(end, begin + 2000))
    .replace(/\s+/g, " ")
    .slice(0, 200);
}

export function ProgramTree({ program, selected, onSelect }: PaneProps) {
  const [toggled] = useState(() => new Map<number, boolean>());
  const [changes, setChanges] = useState(0);
  useMemo(() => {
    if (selected === NONE) return;
    for (let at = program.parents[selected]; at !== NONE; at = program.parents[at]) toggled.set(at, true);
  }, [selected]);
  // `changes` and `selected` stand for the map's contents.
  const rows = useMemo(() => rowsInSight(program, toggled), [changes, selected]);
  const rowOf = (wanted: number) => rows.findIndex(({ node }) => node === wanted);
  // Folding a branch elsewhere must not scroll back to the selection.
  const reveal = useMemo(() => rowOf(selected), [selected]);

  const toggle = ({ node, open }: Row) => {
    toggled.set(node, !open);
    setChanges(changes + 1);
  };
  const onKey = (key: string, index: number) => {
    const row = rows[index];
    if (key !== "ArrowLeft" && key !== "ArrowRight") return undefined;
    const branch = !program.isLeaf(row.node);
    if (branch && row.open === (key === "ArrowLeft")) toggle(row);
    else if (key === "ArrowLeft") return Math.max(0, rowOf(program.parents[row.node]));
    else if (branch) return index + 1;
    return index;
  };

  const cell = (row: Row) => (
    <div role="gridcell" class="branch" style={{ paddingLeft: (row.indent % INDENT_LEVELS) * INDENT }}>
      <span
        class={program.isLeaf(row.node) ? "twisty leaf" : "twisty"}
        aria-hidden="true"
        onClick={(event) => {
          event.stopPropagation();
          toggle(row);
        }}
      />
      {row.indent >= INDENT_LEVELS && <span class="badge">depth {row.depth + 1}</span>}
      <span class={`node-label is-${program.category(row.node)}`} title={program.category(row.node)}>
        {program.label(row.node)}
      </span>
      <span class="elide muted">{noteOf(program, row)}</span>
    </div>
  );

  return (
    <Grid
      label="Tree"
      role="treegrid"
      class="program-tree mono"
      count={rows.length}
      rowHeight={20}
      template="minmax(0, 1fr)"
      head={
        <div role="columnheader" class="pane-head">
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
      cells={(index) => cell(rows[index])}
      rowAttributes={(index) => ({
        "aria-level": rows[index].depth + 1,
        "aria-expanded": program.isLeaf(rows[index].node) ? undefined : rows[index].open,
        "aria-selected": rows[index].node === selected,
      })}
      reveal={reveal}
      onActivate={(index) => {
        if (!rows[index].open) toggle(rows[index]);
        onSelect(rows[index].node);
      }}
      onKey={onKey}
    />
  );
}
