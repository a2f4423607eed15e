import type { ComponentChildren } from "preact";
import { clamp } from "./size";
import { estimateMark, formatQuantity } from "./units";

export interface Column<Row> {
  id: string;
  heading: string;
  /** Explains the heading on hover. */
  title?: string;
  /** What the column shows and sorts by, unless it has render() or sortBy(). Null is unknown. */
  value(row: Row): number | string | null;
  sortBy?(row: Row): number | null;
  /** A unit of units.ts makes it a column of numbers. */
  unit?: string;
  /** Adds a percentage, and a bar behind the cell. */
  share?(row: Row): number;
  /** The variable that colours the bar. */
  bar?: string;
  /** Marks the row's number as approximate. */
  estimated?(row: Row): boolean;
  /** Text that does not fit loses its start, since its end tells more, as that of a path does. */
  keepEnd?: boolean;
  render?(row: Row): ComponentChildren;
  /** In pixels. Numbers have a width that suits them; text shares the room that is left, by `grow`. */
  width?: number;
  grow?: number;
  /** Moves past the right edge, where scrolling finds it, when the table is too narrow. The last such goes first. */
  optional?: boolean;
}

/** Those that are false are left out. */
export type Columns<Row> = readonly (Column<Row> | false)[];

const TEXT_WIDTH = 110;
/** A text column that is squeezed keeps this much, and the table scrolls instead. */
const SQUEEZED_WIDTH = 170;
const PADDING = 16;

function fixedWidth<Row>(column: Column<Row>): number | undefined {
  return column.width ?? (column.unit === undefined ? undefined : column.share ? 146 : 92);
}

/** The columns in the order that suits the room, with the Grid's properties for them. */
export function fitColumns<Row>(all: Columns<Row>, room: number) {
  const inSight = all.filter((column) => column !== false);
  const beyond: Column<Row>[] = [];
  const wanted = (column: Column<Row>) => fixedWidth(column) ?? TEXT_WIDTH * (column.grow ?? 1);
  const sum = (columns: Column<Row>[], width: typeof wanted) =>
    columns.reduce((total, column) => total + width(column), 0);
  for (let index = inSight.length - 1; index >= 0 && PADDING + sum(inSight, wanted) > room; index--) {
    if (inSight[index].optional) beyond.unshift(...inSight.splice(index, 1));
  }
  const track = (column: Column<Row>) =>
    fixedWidth(column) || beyond.includes(column)
      ? `${wanted(column)}px`
      : `minmax(0, ${column.grow ?? 1}fr)`;
  const least =
    PADDING + sum(inSight, (column) => fixedWidth(column) ?? Math.min(wanted(column), SQUEEZED_WIDTH));
  const columns = [...inSight, ...beyond];
  return {
    columns,
    template: columns.map(track).join(" "),
    minWidth: `calc(max(100%, ${least}px) + ${sum(beyond, wanted)}px)`,
    overflows: beyond.length > 0 || least > room,
  };
}

export function Cell<Row>({ column, row }: { column: Column<Row>; row: Row }) {
  const value = column.value(row);
  if (column.unit === undefined || typeof value === "string") {
    const content = column.render ? column.render(row) : value;
    return (
      <div
        role="gridcell"
        class={column.keepEnd ? "elide keep-end" : "elide"}
        data-column={column.id}
        title={String(value ?? "")}
      >
        {column.keepEnd ? <bdi dir="ltr">{content}</bdi> : content}
      </div>
    );
  }
  const part = value === null ? undefined : column.share?.(row);
  return (
    <div
      role="gridcell"
      class={value ? "number" : "number muted"}
      data-column={column.id}
      data-value={value ?? undefined}
      style={part ? barStyle(part, column.bar) : undefined}
    >
      <span>
        {estimateMark(value, column.estimated?.(row))}
        {column.render ? column.render(row) : formatQuantity(value, column.unit)}
      </span>
      {column.share && <small>{part ? formatQuantity(part, "fraction") : ""}</small>}
    </div>
  );
}

/** The style that draws a bar behind a cell of class "number". */
export function barStyle(fraction: number, colour = "--bar"): Record<string, string> {
  return { "--share": `${clamp(Math.abs(fraction), 0, 1)}`, "--fill": `var(${colour})` };
}
