import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Cell, type Columns, fitColumns } from "./columns";
import { Grid } from "./grid";
import { useSize } from "./size";
import { ROW_HEIGHT } from "./table";
import type { Tree } from "./tree";

interface Props<Node> {
  label: string;
  /** What is open is forgotten when this changes identity, so keep it in useMemo. */
  tree: Tree<Node>;
  heading: string;
  name(node: Node): ComponentChildren;
  /** The columns before the name. */
  columns: Columns<Node>;
  startsOpen?(node: Node, depth: number): boolean;
  selected?(node: Node): boolean;
  onSelect?(node: Node): void;
}

interface Row<Node> {
  node: Node;
  depth: number;
  parent: number;
  open: boolean;
}

const INDENT = 14;
/** Deeper rows start again from the left, and say their depth. */
const INDENT_LEVELS = 32;

function visibleRows<Node>(tree: Tree<Node>, isOpen: (node: Node, depth: number) => boolean): Row<Node>[] {
  const rows: Row<Node>[] = [];
  const pending = tree.roots.map((node) => ({ node, depth: 0, parent: -1, open: false })).reverse();
  for (let row = pending.pop(); row; row = pending.pop()) {
    row.open = isOpen(row.node, row.depth);
    const children = row.open ? tree.children(row.node) : [];
    for (let index = children.length - 1; index >= 0; index--) {
      pending.push({ node: children[index], depth: row.depth + 1, parent: rows.length, open: false });
    }
    rows.push(row);
  }
  return rows;
}

/** A tree of any size as rows that open and close. A chain of only children opens in one go. */
export function TreeTable<Node>(props: Props<Node>) {
  const { tree, selected, onSelect } = props;
  const frame = useRef<HTMLDivElement>(null);
  const { columns, template, minWidth } = fitColumns(props.columns, useSize(frame).width - 360);
  // A new tree starts afresh.
  const toggled = useMemo(() => new Map<Node, boolean>(), [tree]);
  const [changes, setChanges] = useState(0);
  // `changes` stands for the map's contents.
  const rows = useMemo(
    () => visibleRows(tree, (node, depth) => toggled.get(node) ?? props.startsOpen?.(node, depth) ?? false),
    [tree, changes],
  );

  const isBranch = (row: Row<Node>) => tree.children(row.node).length > 0;
  const toggle = ({ node, open }: Row<Node>) => {
    toggled.set(node, !open);
    for (let chain = tree.children(node); !open && chain.length === 1; chain = tree.children(chain[0])) {
      toggled.set(chain[0], true);
    }
    setChanges(changes + 1);
  };
  const onKey = (key: string, index: number) => {
    const row = rows[index];
    if (key !== "ArrowLeft" && key !== "ArrowRight") return undefined;
    if (isBranch(row) && row.open === (key === "ArrowLeft")) {
      toggle(row);
      return index;
    }
    if (key === "ArrowRight") return isBranch(row) ? index + 1 : index;
    return row.parent < 0 ? index : row.parent;
  };

  const cells = (row: Row<Node>) => (
    <>
      {columns.map((column) => (
        <Cell key={column.id} column={column} row={row.node} />
      ))}
      <div
        role="gridcell"
        class="branch"
        data-column="name"
        style={{ paddingLeft: 8 + (row.depth % INDENT_LEVELS) * INDENT }}
      >
        <span
          class={isBranch(row) ? "twisty" : "twisty leaf"}
          aria-hidden="true"
          onClick={(event) => {
            event.stopPropagation();
            toggle(row);
          }}
        />
        {row.depth >= INDENT_LEVELS && <span class="badge">depth {row.depth + 1}</span>}
        <span class="elide">{props.name(row.node)}</span>
      </div>
    </>
  );

  return (
    <div ref={frame} class="fill">
      <Grid
        label={props.label}
        role="treegrid"
        count={rows.length}
        rowHeight={ROW_HEIGHT}
        template={`${template} minmax(0, 1fr)`}
        minWidth={`calc(${minWidth} + 200px)`}
        head={[...columns, { id: "name", heading: props.heading, unit: undefined }].map(
          ({ id, heading, unit }) => (
            <div key={id} role="columnheader" class={unit === undefined ? undefined : "number"}>
              {heading}
            </div>
          ),
        )}
        cells={(index) => cells(rows[index])}
        rowAttributes={(index) => ({
          "aria-level": rows[index].depth + 1,
          "aria-expanded": isBranch(rows[index]) ? rows[index].open : undefined,
          "aria-selected": selected?.(rows[index].node),
        })}
        onActivate={(index) => {
          if (!rows[index].open || !onSelect) toggle(rows[index]);
          onSelect?.(rows[index].node);
        }}
        onKey={onKey}
      />
    </div>
  );
}
