import { useMemo } from "preact/hooks";
import { go, linkToDocument } from "../shell/link";
import type { Column, Columns } from "../ui/columns";
import { Table } from "../ui/table";
import { baseName, capitalised, countOf, formatCount } from "../ui/units";
import { outcomeColour } from "./bars";
import { jobKey } from "./card";
import { clockText, type Dimension, type Ledger } from "./data";
import { jobsPassing, toggle } from "./filter";
import { type Figures, figuresOf, labelOf, nameOf, profilesOf } from "./listed";
import { Panel, type PanelProps, Swatch } from "./panel";
import { hasGpuPeaks, hours, knowsGpuUse, sumCells } from "./totals";
import { WASTED_MEANS } from "./wasters";

function profileColumn(ledger: Ledger): Column<number> {
  return {
    id: "profile",
    heading: "Profile",
    value: (job) => profilesOf(ledger, job)[0]?.name ?? null,
    render: (job) =>
      profilesOf(ledger, job).map(({ document, name }) => (
        <a key={document} href={linkToDocument(document)}>
          {baseName(name) || name}&nbsp;→{" "}
        </a>
      )),
  };
}

/** Room for the longest id, whose end tells the elements of an array apart. */
const idWidth = ({ ids }: Ledger) =>
  Math.min(240, 24 + 8 * ids.reduce((most, id) => Math.max(most, id.length), 6));

function columnsOf({ ledger, filter }: PanelProps): Columns<number> {
  const figure = (name: Exclude<keyof Figures, `${string}Is${string}`>) => (job: number) =>
    figuresOf(ledger, job)[name];
  const inHours = (name: "core" | "billing" | "wasted") => (job: number) => {
    const seconds = figure(name)(job);
    return seconds === null ? null : hours(seconds);
  };
  const start = figure("start");
  const choice = (dimension: Dimension): Column<number> => ({
    id: dimension,
    heading: capitalised(dimension),
    value: (job) => labelOf(ledger, dimension, job),
    render: (job) => (
      <button
        type="button"
        class="jobs-choice"
        tabIndex={-1}
        onClick={(event) => {
          event.stopPropagation();
          toggle(ledger, filter, dimension, ledger.listed[dimension][job]);
        }}
      >
        {dimension === "outcome" && (
          <Swatch colour={outcomeColour(ledger.outcomes[ledger.listed.outcome[job]])} />
        )}
        {labelOf(ledger, dimension, job)}
      </button>
    ),
  });
  const efficiency = (id: "cpu" | "memory" | "gpu" | "wall", heading: string): Column<number> => ({
    id,
    heading,
    unit: "fraction",
    width: 78,
    value: figure(`${id}Efficiency`),
    optional: id !== "cpu",
  });
  return [
    { id: "id", heading: "Job", width: idWidth(ledger), keepEnd: true, value: (job) => ledger.ids[job] },
    { id: "name", heading: "Name", value: (job) => nameOf(ledger, job) },
    ledger.profiles.length > 0 && profileColumn(ledger),
    choice("user"),
    { ...choice("outcome"), width: 132 },
    ledger.remarks.some(Boolean) && {
      id: "remark",
      heading: "Note",
      width: 108,
      optional: true,
      value: (job) => ledger.remarks[ledger.job("remark")[job]],
    },
    {
      id: "start",
      heading: "Started",
      width: 148,
      optional: true,
      value: (job) => (start(job) === null ? null : clockText(start(job) as number)),
    },
    { id: "cores", heading: "Cores", unit: "count", width: 62, value: figure("cores") },
    { id: "elapsed", heading: "Elapsed", unit: "seconds", width: 80, value: figure("wall") },
    {
      id: "core",
      heading: "Core-hours",
      unit: "hours",
      width: 100,
      value: inHours("core"),
    },
    ledger.isWeighted && {
      id: "billing",
      heading: "Billing",
      title: "Billing-hours",
      unit: "hours",
      width: 76,
      value: inHours("billing"),
    },
    ledger.knowsCost && {
      id: "cost",
      heading: "Cost",
      unit: "money",
      width: 76,
      value: figure("cost"),
    },
    {
      id: "wasted",
      heading: "Wasted",
      title: WASTED_MEANS,
      unit: "hours",
      width: 76,
      optional: true,
      value: inHours("wasted"),
    },
    efficiency("cpu", "CPU"),
    efficiency("memory", "Memory"),
    knowsGpuUse(ledger) && { ...efficiency("gpu", hasGpuPeaks(ledger) ? "GPU peak" : "GPU"), width: 88 },
    efficiency("wall", "Walltime"),
    { id: "wait", heading: "Wait", unit: "seconds", width: 80, optional: true, value: figure("wait") },
    { ...choice("account"), optional: true },
    { ...choice("queue"), optional: true },
  ];
}

function noteOn(ledger: Ledger, listed: number, all: number): string {
  const more = "a page written with --user or --since lists more";
  if (listed < all)
    return `the ${formatCount(listed)} costliest of ${countOf(all, "job")} are listed; ${more}`;
  const partial = ledger.picked && ledger.ids.length < ledger.jobs;
  return `${formatCount(listed)} listed · ${partial ? more : "a click opens a job and its advice"}`;
}

export function JobTable({ ledger, filter }: PanelProps) {
  const rows = useMemo(() => jobsPassing(ledger, filter), [ledger, filter]);
  const all = useMemo(() => sumCells(ledger, filter)[0].jobs, [ledger, filter]);
  return (
    <Panel area="jobs" title="Jobs" note={noteOn(ledger, rows.length, all)}>
      <Table
        label="Jobs"
        rows={rows}
        columns={columnsOf({ ledger, filter })}
        sort={{ id: "core", descending: true }}
        onSelect={(job) => go({ job: jobKey(ledger, job) })}
        empty="These jobs are among the cheapest, which the page does not list."
      />
    </Panel>
  );
}
