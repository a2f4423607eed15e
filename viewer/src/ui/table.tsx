import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { go, useLink } from "../shell/link";
import { Cell, type Column, type Columns, fitColumns } from "./columns";
import { Grid } from "./grid";
import { useSize } from "./size";
import { compareText } from "./text";

export interface Sort {
  id: string;
  descending: boolean;
}

interface Props<Row> {
  /** Also names the table's sort in the link. */
  label: string;
  /** Sorted again only when this changes identity, so keep it in useMemo. May be a typed array of indexes. */
  rows: ArrayLike<Row>;
  columns: Columns<Row>;
  /** The order at the start; without it, that of `rows`. */
  sort?: Sort;
  selected?(row: Row): boolean;
  onSelect?(row: Row): void;
  onHover?(row: Row | undefined): void;
  /** What to say when there are no rows. */
  empty?: string;
  /** Makes the table as tall as its rows, up to this many, instead of filling its parent. */
  maxRows?: number;
}

export const ROW_HEIGHT = 24;
const SCROLLBAR = 12;

/** The link's key for the sort of the table with this label. Its value is a column's id, after "-" if descending. */
export const sortKey = (label: string): string => `sort.${label.toLowerCase().replaceAll(" ", "-")}`;

function sortIn<Row>(text: string | undefined, columns: Column<Row>[]): Sort | undefined {
  const id = text?.replace(/^-/, "");
  const column = columns.find((column) => column.id === id);
  return column && { id: column.id, descending: text !== id };
}

/** Unknown values come last either way. */
function sortedOrder<Row>(rows: ArrayLike<Row>, column: Column<Row> | undefined, descending: boolean) {
  const order = new Uint32Array(rows.length).map((_, index) => index);
  if (!column) return order;
  const keys = Array.from(rows, (row) => (column.sortBy ?? column.value)(row));
  const sign = descending ? -1 : 1;
  return order.sort((a, b) => {
    const [left, right] = [keys[a], keys[b]];
    if (left === right) return a - b;
    if (left === null || right === null) return left === null ? 1 : -1;
    if (typeof left === "string" && typeof right === "string") return sign * compareText(left, right);
    return left < right ? -sign : sign;
  });
}

/** A sortable table of any length. */
export function Table<Row>(props: Props<Row>) {
  const { rows, selected, onSelect, onHover, maxRows } = props;
  const frame = useRef<HTMLDivElement>(null);
  const { columns, template, minWidth, overflows } = fitColumns(props.columns, useSize(frame).width);
  const sort = sortIn(useLink()[sortKey(props.label)], columns) ?? props.sort;
  // The columns are new at each render, so they cannot be a dependency.
  const order = useMemo(() => {
    const column = columns.find(({ id }) => id === sort?.id);
    return sortedOrder(rows, column, sort?.descending ?? false);
  }, [rows, sort?.id, sort?.descending]);
  const rowAt = (index: number) => rows[order[index]];

  const reveal = selected ? order.findIndex((index) => selected(rows[index])) : -1;

  // A table that stayed scrolled would seem to be led by the wrong rows.
  const toTop = () => frame.current?.firstElementChild?.scrollTo({ top: 0 });
  useLayoutEffect(() => {
    toTop();
  }, [sort?.id, sort?.descending]);
  useLayoutEffect(() => {
    if (reveal < 0) toTop();
  }, [rows]);

  const sortBy = (id: string, numeric: boolean) => {
    const descending = id === sort?.id ? !sort.descending : numeric;
    go({ [sortKey(props.label)]: descending ? `-${id}` : id });
  };
  const heading = ({ id, heading, title, unit, sortBy: number }: Column<Row>) => (
    <div
      key={id}
      role="columnheader"
      class={unit === undefined ? undefined : "number"}
      aria-sort={id === sort?.id ? (sort.descending ? "descending" : "ascending") : undefined}
    >
      <button
        type="button"
        class="elide"
        title={title}
        onClick={() => sortBy(id, unit !== undefined || number !== undefined)}
      >
        {heading}
      </button>
    </div>
  );

  const fitted = maxRows && {
    flex: "none",
    height: (Math.min(maxRows, rows.length || 2) + 1) * ROW_HEIGHT + 4 + (overflows ? SCROLLBAR : 0),
  };
  return (
    <div
      ref={frame}
      class="fill table"
      style={fitted || undefined}
      onPointerLeave={() => onHover?.(undefined)}
    >
      <Grid
        label={props.label}
        count={rows.length}
        rowHeight={ROW_HEIGHT}
        template={template}
        minWidth={minWidth}
        head={columns.map(heading)}
        cells={(index) =>
          columns.map((column) => <Cell key={column.id} column={column} row={rowAt(index)} />)
        }
        rowAttributes={(index) => ({
          "aria-selected": selected?.(rowAt(index)),
          onPointerEnter: onHover && (() => onHover(rowAt(index))),
        })}
        reveal={reveal}
        onActivate={onSelect && ((index) => onSelect(rowAt(index)))}
      />
      {rows.length === 0 && <p class="empty">{props.empty ?? "Nothing to show."}</p>}
    </div>
  );
}
