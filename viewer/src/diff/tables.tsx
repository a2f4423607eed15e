import { useMemo } from "preact/hooks";
import type { PageProps } from "../shell/documents";
import { go, useLink } from "../shell/link";
import { searchFor } from "../shell/search";
import type { Column } from "../ui/columns";
import { Segments, Toggle } from "../ui/controls";
import { Table } from "../ui/table";
import { countOf, formatQuantity, share } from "../ui/units";
import {
  difference,
  direction,
  presence,
  relative,
  relativeText,
  signedQuantity,
  Verdict,
  verdictText,
} from "./change";
import {
  type Change,
  type Dataset,
  type Grouping,
  type Outline,
  type Row,
  rowsIn,
  searchSubjects,
} from "./model";

export const HEADINGS: Record<Grouping, string> = {
  function: "Function",
  line: "Line",
  file: "File",
  module: "Module",
};
const COSTS = [
  ["self", "Self"],
  ["total", "Total"],
] as const;

const NO_MATCH = "Nothing matches the search.";

function Bar({ change, part }: { change: Change; part: number }) {
  const fill = change.significant ? `--diff-${direction(change)}-2` : "--border-strong";
  const style = {
    [part < 0 ? "right" : "left"]: "50%",
    width: `${Math.abs(part) * 50}%`,
    background: `var(${fill})`,
  };
  return (
    <div class="diff-bar">
      <span style={style} />
    </div>
  );
}

/** Change, relative change and a bar. A row without a change shows dashes. */
function changeColumns<Item>(
  changeOf: (item: Item) => Change | undefined,
  unit: string,
  barOf: (change: Change) => number,
  estimated?: (item: Item) => boolean,
): Column<Item>[] {
  const of =
    <Result, Otherwise>(read: (change: Change) => Result, otherwise: Otherwise) =>
    (item: Item) => {
      const change = changeOf(item);
      return change ? read(change) : otherwise;
    };
  return [
    {
      id: "change",
      heading: "Change",
      unit,
      value: of(difference, null),
      estimated,
      render: of((change) => signedQuantity(difference(change), unit), "–"),
    },
    {
      id: "relative",
      heading: "Relative",
      unit: "fraction",
      optional: true,
      estimated,
      value: of(relative, null),
      render: of(relativeText, "–"),
    },
    {
      id: "size",
      heading: "Size of change",
      width: 180,
      optional: true,
      value: of((change) => -Math.abs(barOf(change)), null),
      render: of((change) => <Bar change={change} part={barOf(change)} />, ""),
    },
  ];
}

export function ChangesTable({ document, grouping }: PageProps & { grouping: Grouping }) {
  const link = useLink();
  const { q = "", significant } = link;
  const outline = document.json<Outline>();
  const cost = link.cost === "total" || link.cost === "self" ? link.cost : outline.opening_cost;
  const { unit } = outline.metric;
  const all = useMemo(() => {
    const size = (row: Row) => Math.abs(difference(row[cost]));
    return rowsIn(document, grouping)
      .filter((row) => row[cost].old !== 0 || row[cost].new !== 0)
      .sort((a, b) => size(b) - size(a) || b[cost].new - a[cost].new || (a.name < b.name ? -1 : 1));
  }, [document, grouping, cost]);
  const { found, problem } = useMemo(() => searchSubjects(outline[grouping], q), [outline, grouping, q]);
  const matching = useMemo(() => all.filter((row) => found[row.subject]), [all, found]);
  const rows = useMemo(
    () => matching.filter((row) => !significant || row[cost].significant !== false),
    [matching, significant, cost],
  );
  const hidden = matching.length - rows.length;
  const whyEmpty = () => {
    if (!q) return hidden > 0 ? "Nothing changed by more than the noise." : `Nothing has a ${cost} cost.`;
    if (hidden > 0) return `“Hide noise” hides ${countOf(hidden, "matching row")}.`;
    const inTotal = cost === "self" && rowsIn(document, grouping).some((row) => found[row.subject]);
    return inTotal ? "What matches has no cost of its own. “Total” shows it." : (problem ?? NO_MATCH);
  };
  const largest = all.length > 0 ? Math.abs(difference(all[0][cost])) : 0;
  const functions = grouping === "function";
  const textColumn = (id: "module" | "source" | "oldName", heading: string): Column<Row> | false =>
    (functions || id === "oldName") &&
    all.some((row) => row[id]) && { id, heading, optional: true, value: (row) => row[id] };
  return (
    <>
      <div class="toolbar">
        <h2>Changes by {grouping}</h2>
        <Segments
          label="Cost"
          value={cost}
          options={COSTS}
          onChange={(chosen) => go({ cost: chosen === outline.opening_cost ? undefined : chosen })}
        />
        <Toggle
          label="Hide noise"
          value={Boolean(significant)}
          onChange={(on) => go({ significant: on ? 1 : undefined })}
        />
        {hidden > 0 && <span class="muted">{countOf(hidden, "row")} hidden</span>}
      </div>
      <Table<Row>
        label={`Changes by ${grouping}`}
        rows={rows}
        columns={[
          { id: "name", heading: HEADINGS[grouping], grow: 2, value: (row) => row.name },
          {
            id: "old",
            heading: "Old",
            optional: true,
            unit,
            value: (row) => row[cost].old,
            estimated: (row) => row.estimated,
          },
          {
            id: "new",
            heading: "New",
            optional: true,
            unit,
            value: (row) => row[cost].new,
            estimated: (row) => row.estimated,
          },
          ...changeColumns(
            (row: Row) => row[cost],
            unit,
            (change) => share(difference(change), largest),
            (row) => row.estimated,
          ),
          {
            id: "verdict",
            heading: "Verdict",
            width: 116,
            value: (row) => verdictText(row[cost], presence(row.total)),
            render: (row) => <Verdict change={row[cost]} status={presence(row.total)} />,
          },
          textColumn("module", "Module"),
          textColumn("source", "Source"),
          textColumn("oldName", "Was"),
        ]}
        selected={functions ? (row) => String(row.subject) === link.fn : undefined}
        onSelect={functions ? (row) => go({ fn: row.subject }) : undefined}
        empty={rows.length === 0 ? whyEmpty() : undefined}
      />
    </>
  );
}

export function DatasetsTable({ document }: PageProps) {
  const { datasets } = document.json<Outline>();
  const { q = "" } = useLink();
  const search = useMemo(
    () =>
      searchFor(
        q,
        datasets.map(({ name }) => name),
      ),
    [datasets, q],
  );
  const rows = useMemo(() => datasets.filter(({ name }) => search.finds(name)), [datasets, search]);
  const unit = "microseconds";
  const changeOf = ({ old, new: now, significant }: Dataset) =>
    old === null || now === null ? undefined : { old, new: now, significant };
  return (
    <Table<Dataset>
      label="Mean run times"
      rows={rows}
      columns={[
        { id: "name", heading: "Dataset", grow: 2, value: (row) => row.name },
        { id: "old", heading: "Old mean", unit, optional: true, value: (row) => row.old },
        { id: "new", heading: "New mean", unit, optional: true, value: (row) => row.new },
        ...changeColumns(changeOf, unit, (change) =>
          share(difference(change), Math.max(change.old, change.new)),
        ),
        {
          id: "verdict",
          heading: "Verdict",
          width: 116,
          value: (row) => row.status,
          render: (row) => {
            const change = changeOf(row);
            return change ? <Verdict change={change} /> : row.status;
          },
        },
        {
          id: "margin",
          heading: "Noise",
          optional: true,
          unit,
          value: (row) => row.margin,
          render: (row) => (row.margin === null ? "–" : `±${formatQuantity(row.margin, unit)}`),
        },
        { id: "old_runs", heading: "Old runs", unit: "count", optional: true, value: (row) => row.old_runs },
        { id: "new_runs", heading: "New runs", unit: "count", optional: true, value: (row) => row.new_runs },
      ]}
      empty={search.problem ?? NO_MATCH}
    />
  );
}
