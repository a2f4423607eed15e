import { useEffect, useMemo, useRef } from "preact/hooks";
import { go, linkToDocument, useLink } from "../shell/link";
import type { Column, Columns } from "../ui/columns";
import { Crumb, SearchField } from "../ui/controls";
import { Table } from "../ui/table";
import { baseName, capitalised, countOf, formatCount } from "../ui/units";
import { outcomeColour } from "./bars";
import { clockText, type Dimension, type Ledger, OWNERS } from "./data";
import { passing, toggle } from "./filter";
import { Panel, type PanelProps, Swatch } from "./panel";
import { cost, hours, knowsCost } from "./totals";
import { WASTED_MEANS } from "./wasters";

const nameOf = (ledger: Ledger, job: number) => ledger.names[ledger.job("name")[job]];
const labelOf = (ledger: Ledger, dimension: Dimension, job: number) =>
  ledger.labels[dimension][ledger.listed[dimension][job]];

const profilesOf = (ledger: Ledger, job: number) =>
  ledger.profiles.filter(({ document }) => ledger.job(`profile${document}`)[job] === 1);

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

/** Each word must be somewhere in the job's id, name, user, account, queue or outcome. */
function search(ledger: Ledger, jobs: Int32Array, query: string): Int32Array {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return jobs;
  return jobs.filter((job) => {
    const labels = [...OWNERS, "outcome" as const].map((dimension) => labelOf(ledger, dimension, job));
    const text = `${ledger.ids[job]} ${nameOf(ledger, job)} ${labels.join(" ")}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function columnsOf({ ledger, filter }: PanelProps): Columns<number> {
  const figure = (name: string, scale = 1) => {
    const values = ledger.job(name);
    return (job: number) => (values[job] < 0 ? null : values[job] / scale);
  };
  const [cores, gpus, wall, start] = ["cores", "gpus", "wallSeconds", "start"].map((name) => figure(name));
  const held = (count: number | null, job: number) => (count ?? 0) * (wall(job) ?? 0);
  const coreSeconds = (job: number) => held(cores(job), job) - ledger.job("releasedCore")[job];
  const gpuSeconds = (job: number) => held(gpus(job), job) - ledger.job("releasedGpu")[job];
  const priced = (job: number) =>
    (ledger.rate !== null && cores(job) !== null) || (ledger.gpuRate !== null && gpus(job) !== null);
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
  const efficiency = (id: string, heading: string): Column<number> => ({
    id,
    heading,
    unit: "fraction",
    width: 78,
    value: figure(`${id}PerMille`, 1000),
    optional: id !== "cpu",
  });
  return [
    { id: "id", heading: "Job", width: 104, value: (job) => ledger.ids[job] },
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
    { id: "cores", heading: "Cores", unit: "count", width: 62, value: cores },
    { id: "elapsed", heading: "Elapsed", unit: "seconds", width: 80, value: wall },
    {
      id: "core",
      heading: "Core-hours",
      unit: "hours",
      width: 100,
      value: (job) => (cores(job) === null ? null : hours(coreSeconds(job))),
    },
    knowsCost(ledger) && {
      id: "cost",
      heading: "Cost",
      unit: "money",
      width: 76,
      value: (job) => (priced(job) ? cost(ledger, coreSeconds(job), gpuSeconds(job)) : null),
    },
    {
      id: "wasted",
      heading: "Wasted",
      title: WASTED_MEANS,
      unit: "hours",
      width: 76,
      optional: true,
      value: figure("wasted", 3600),
    },
    efficiency("cpu", "CPU"),
    efficiency("memory", "Memory"),
    efficiency("wall", "Walltime"),
    { id: "wait", heading: "Wait", unit: "seconds", width: 80, optional: true, value: figure("waitSeconds") },
    { ...choice("account"), optional: true },
    { ...choice("queue"), optional: true },
  ];
}

export function JobTable({ ledger, filter }: PanelProps) {
  const { q: query = "", profile } = useLink();
  const priced = ledger.profiles.find(({ document }) => String(document) === profile);
  const anchor = useRef<HTMLSpanElement>(null);
  // Whoever comes from a profile has come for this table.
  useEffect(() => anchor.current?.closest("section")?.scrollIntoView(), [priced]);
  const filtered = useMemo(() => passing(ledger.listed, filter, ledger.job("lastPeriod")), [ledger, filter]);
  const rows = useMemo(
    () =>
      search(ledger, filtered, query).filter((job) => !priced || profilesOf(ledger, job).includes(priced)),
    [ledger, filtered, query, priced],
  );
  const partial = ledger.ids.length < ledger.jobs;
  const scope = `the table holds only the ${formatCount(ledger.ids.length)} costliest of ${countOf(ledger.jobs, "job")}; the totals above cover them all`;
  return (
    <Panel
      area="jobs"
      title="Jobs"
      note={`${formatCount(rows.length)} listed${partial ? ` · ${scope}` : ""}`}
      controls={
        <>
          {priced && (
            <span ref={anchor}>
              <Crumb
                text={`profile: ${baseName(priced.name) || priced.name}`}
                onRemove={() => go({ profile: undefined })}
              />
            </span>
          )}
          <SearchField label="Search jobs" name="q" />
        </>
      }
    >
      <Table
        label="Jobs"
        rows={rows}
        columns={columnsOf({ ledger, filter })}
        sort={{ id: "core", descending: true }}
        empty={partial ? "None of the costliest jobs matches." : "No job matches."}
      />
    </Panel>
  );
}
