import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type Changes, go, useLink } from "../shell/link";
import { keeping, type Outline, type Row, rowsOf } from "./branches";
import { Cell, type Column, type Columns, fitColumns } from "./columns";
import { Grid } from "./grid";
import { useSize } from "./size";
import { ROW_HEIGHT } from "./table";

/** The rows are worked out again when the link or the tree's identity changes, so keep the tree in useMemo. */
interface Props<Node> extends Outline<Node> {
  label: string;
  class?: string;
  rowHeight?: number;
  heading: ComponentChildren;
  name(node: Node, open: boolean): ComponentChildren;
  /** The columns before the name. */
  columns: Columns<Node>;
  selected(node: Node): boolean;
  /** The branches to open when no selected row is in sight. */
  aboveSelection(): readonly Node[];
  selecting(node: Node): Changes;
  /** What a search finds. The first such row is brought into sight when this changes identity. */
  found?(node: Node): boolean;
}

const INDENT = 14;
/** Deeper rows start again from the left, and say their depth. */
const INDENT_LEVELS = 32;
const NAME: Column<unknown> = { id: "name", heading: "", grow: 3, value: () => null };

/** A tree of any size as rows that open and close. */
export function TreeTable<Node>(props: Props<Node>) {
  const { tree, selected, selecting, found } = props;
  const link = useLink();
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const { columns, template, minWidth } = fitColumns<Node>([...props.columns, NAME], width);
  const levels = Math.min(INDENT_LEVELS, Math.max(6, Math.floor(width / 2 / INDENT) - 6));
  const rows = useMemo(() => {
    const plain = rowsOf(props, link);
    const above = plain.some(({ node }) => selected(node)) ? [] : props.aboveSelection();
    return above.length > 0 ? rowsOf(props, link, new Set(above)) : plain;
  }, [tree, link]);

  // Several rows may be selected, as calls of one function. The one that was clicked keeps the tree where it is.
  const clicked = useRef<number>();
  const chosen = useMemo(() => {
    const all = rows.filter(({ node }) => selected(node));
    return all.find(({ id }) => id === clicked.current) ?? all[0];
  }, [rows]);
  const lastSearch = useRef<typeof found>();
  // Opening a branch elsewhere must not scroll back.
  const reveal = useMemo(() => {
    const searched = found && (found !== lastSearch.current || !chosen);
    lastSearch.current = found;
    return searched ? rows.findIndex(({ node }) => found(node)) : rows.indexOf(chosen);
  }, [tree, found, chosen?.id]);

  const isBranch = (row: Row<Node>) => tree.children(row.node).length > 0;
  const select = (row: Row<Node>, toggled?: Row<Node>) => {
    clicked.current = row.id;
    go({ ...keeping(rows, link, toggled), ...selecting(row.node) });
  };
  const toggle = (index: number) => {
    const row = rows[index];
    let at = rows.indexOf(chosen);
    while (at > index) at = rows[at].parent;
    // A selection inside a branch would open it again, so it moves up.
    if (at === index && row !== chosen) select(row, row);
    else go(keeping(rows, link, row));
  };
  const onKey = (key: string, index: number) => {
    const row = rows[index];
    if (key !== "ArrowLeft" && key !== "ArrowRight") return undefined;
    if (isBranch(row) && row.open === (key === "ArrowLeft")) {
      toggle(index);
      return index;
    }
    if (key === "ArrowRight") return isBranch(row) ? index + 1 : index;
    return row.parent < 0 ? index : row.parent;
  };

  const nameCell = (row: Row<Node>, index: number) => (
    <div
      role="gridcell"
      class="branch"
      data-column="name"
      style={{ paddingLeft: (row.indent % levels) * INDENT }}
    >
      <span
        class={isBranch(row) ? "twisty" : "twisty leaf"}
        aria-hidden="true"
        onClick={(event) => {
          event.stopPropagation();
          toggle(index);
        }}
      />
      {row.indent >= levels && <span class="badge">depth {row.depth + 1}</span>}
      <span class="elide">{props.name(row.node, row.open)}</span>
    </div>
  );

  return (
    <div ref={frame} class="fill">
      <Grid
        label={props.label}
        role="treegrid"
        class={props.class}
        count={rows.length}
        rowHeight={props.rowHeight ?? ROW_HEIGHT}
        template={template}
        minWidth={minWidth}
        head={columns.map((column) => (
          <div key={column.id} role="columnheader" class={column === NAME ? "elide" : "number"}>
            {column === NAME ? props.heading : column.heading}
          </div>
        ))}
        cells={(index) =>
          columns.map((column) =>
            column === NAME ? (
              nameCell(rows[index], index)
            ) : (
              <Cell key={column.id} column={column} row={rows[index].node} />
            ),
          )
        }
        rowAttributes={(index) => ({
          "aria-level": rows[index].depth + 1,
          "aria-expanded": isBranch(rows[index]) ? rows[index].open : undefined,
          "aria-selected": selected(rows[index].node),
        })}
        reveal={reveal}
        onActivate={(index) => {
          const row = rows[index];
          select(row, !row.open && isBranch(row) ? row : undefined);
        }}
        onKey={onKey}
      />
    </div>
  );
}
