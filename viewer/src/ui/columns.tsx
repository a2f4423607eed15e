import type { ComponentChildren } from "preact";
import { clamp } from "./size";
import { estimateMark, formatQuantity } from "./units";

export interface Column<Row> {
  id: string;
  heading: string;
  /** Explains the heading on hover. */
  title?: string;
  /** What the column sorts by, and shows unless it has render(). Null is unknown. */
  value(row: Row): number | string | null;
  /** A unit of units.ts makes it a column of numbers. */
  unit?: string;
  /** Adds a percentage, and a bar behind the cell. */
  share?(row: Row): number;
  /** The variable that colours the bar. */
  bar?: string;
  /** Marks the row's number as approximate. */
  estimated?(row: Row): boolean;
  render?(row: Row): ComponentChildren;
  /** In pixels. Numbers have a width that suits them; text shares the room that is left, by `grow`. */
  width?: number;
  grow?: number;
  /** Left out when the table is too narrow for all its columns, the last such first. */
  optional?: boolean;
}

/** Those that are false are left out. */
export type Columns<Row> = readonly (Column<Row> | false)[];

const TEXT_WIDTH = 110;

function fixedWidth<Row>(column: Column<Row>): number | undefined {
  return column.width ?? (column.unit === undefined ? undefined : column.share ? 146 : 92);
}

/** The columns that fit, with the Grid's properties for them. */
export function fitColumns<Row>(all: Columns<Row>, room: number) {
  const columns = all.filter((column) => column !== false);
  const least = (column: Column<Row>) => fixedWidth(column) ?? TEXT_WIDTH * (column.grow ?? 1);
  const needed = () => columns.reduce((sum, column) => sum + least(column), 16);
  for (let index = columns.length - 1; index >= 0 && needed() > room; index--) {
    if (columns[index].optional) columns.splice(index, 1);
  }
  const track = (column: Column<Row>) =>
    fixedWidth(column) ? `${fixedWidth(column)}px` : `minmax(0, ${column.grow ?? 1}fr)`;
  const fixed = columns.reduce(
    (sum, column) => sum + Math.min(least(column), fixedWidth(column) ?? TEXT_WIDTH),
    16,
  );
  return { columns, template: columns.map(track).join(" "), minWidth: `${fixed}px` };
}

export function Cell<Row>({ column, row }: { column: Column<Row>; row: Row }) {
  const value = column.value(row);
  if (column.unit === undefined || typeof value === "string") {
    return (
      <div role="gridcell" class="elide" data-column={column.id} title={String(value ?? "")}>
        {column.render ? column.render(row) : value}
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
