import "./jobs.css";
import { useMemo } from "preact/hooks";
import type { PageProps } from "../shell/documents";
import { type Fact, Header } from "../shell/header";
import { useKeys } from "../shell/keys";
import { go, linkTo, useLink } from "../shell/link";
import { formatQuantity } from "../ui/units";
import { Outcomes, Waits } from "./bars";
import { JobCard, jobAt } from "./card";
import { DIMENSIONS, type Ledger, readLedger } from "./data";
import { type Filter, filterAt, holdsEveryone } from "./filter";
import { FilterBar, OwnerChoices } from "./filter_bar";
import { findingsUnder } from "./findings";
import { JobTable } from "./job_table";
import { pickedJobs } from "./listed";
import { narrowedTo } from "./narrow";
import { CoresInUse, HeldAgainstUsed } from "./timelines";
import {
  cpuEfficiency,
  gpuEfficiency,
  hours,
  inUnits,
  memoryEfficiency,
  sumCells,
  type Totals,
  wallEfficiency,
  wastedHours,
} from "./totals";
import { Wasters } from "./wasters";

const FILTER_KEYS = [...DIMENSIONS, "from", "to"];
const NO_FILTER = Object.fromEntries([...FILTER_KEYS, "q", "name", "profile"].map((key) => [key, undefined]));
const SHORTCUTS = {
  Dashboard: [
    ["/", "Search the jobs"],
    ["Enter", "Open the job in the table"],
    ["Escape", "Close the job, or clear all filters"],
  ],
} as const;

type Figure = [value: number | null, unit: string, label: string];

function energyFacts({ gramsPerKwh }: Ledger, totals: Totals): Figure[] {
  if (totals.energy === 0) return [];
  const covered = totals.metered / totals.core;
  const how =
    (totals.estimatedEnergy > 0 ? ", estimated" : "") +
    (covered < 0.999 ? `, for ${formatQuantity(covered, "fraction")} of the hours` : "");
  const kwh = inUnits(totals.energy);
  return [
    [kwh, "hours", `kWh${how}`],
    [gramsPerKwh === null ? null : (kwh * gramsPerKwh) / 1000, "hours", "kg CO2e"],
  ];
}

function factsOf(ledger: Ledger, filter: Filter): Fact[] {
  const [totals] = sumCells(ledger, filter);
  const [first, last] = filter.periods ?? [0, ledger.periodSeconds.length - 1];
  const seconds = ledger.periodSeconds.subarray(first, last + 1).reduce((sum, each) => sum + each, 0);
  // The command measures a user's share over that user's own first to last job, which the page does not know.
  const offered = filter.periods || holdsEveryone(ledger, filter) ? (ledger.capacity ?? 0) * seconds : 0;
  const facts: Figure[] = [
    [totals.jobs, "count", totals.jobs === 1 ? "job" : "jobs"],
    [ledger.knowsCores ? hours(totals.core) : null, "hours", "core-hours"],
    [totals.gpu > 0 ? hours(totals.gpu) : null, "hours", "GPU-hours"],
    [ledger.isWeighted ? hours(totals.billing) : null, "hours", "billing-hours"],
    [ledger.knowsCost ? inUnits(totals.cost) : null, "money", `${ledger.currency} cost`.trim()],
    [
      offered > 0 ? totals.core / offered : null,
      "fraction",
      `of ${formatQuantity(ledger.capacity, "count")} cores`,
    ],
    [cpuEfficiency(totals), "fraction", "of CPU used"],
    [memoryEfficiency(totals), "fraction", "of memory used"],
    [
      gpuEfficiency(totals),
      "fraction",
      totals.gpuAtPeak > 0 ? "of GPUs busy at their peaks" : "of GPUs used",
    ],
    [wallEfficiency(totals), "fraction", "of walltime used"],
    [ledger.knowsWaste ? wastedHours(totals) : null, "hours", "core-hours wasted"],
    [
      totals.gpuIdle > 0 ? hours(totals.gpuIdle) : null,
      "hours",
      totals.gpuAtPeak > 0 ? "GPU-hours idle, or more" : "GPU-hours idle",
    ],
    [totals.wastedCost > 0 ? inUnits(totals.wastedCost) : null, "money", `${ledger.currency} wasted`.trim()],
    ...energyFacts(ledger, totals),
  ];
  return facts
    .filter(([value]) => value !== null)
    .map(([value, unit, label]) => ({ value: formatQuantity(value, unit), label }));
}

export function JobsPage({ document }: PageProps) {
  const link = useLink();
  const whole = useMemo(() => readLedger(document), [document]);
  const ledger = useMemo(() => {
    const picked = pickedJobs(whole, link);
    return picked ? narrowedTo(whole, picked) : whole;
  }, [whole, link.q, link.name, link.profile]);
  const filter = useMemo(() => filterAt(link, whole), [whole, ...FILTER_KEYS.map((key) => link[key])]);
  const { facts, findings, count } = useMemo(
    () => ({
      facts: factsOf(ledger, filter),
      findings: findingsUnder(ledger, filter),
      count: sumCells(ledger, filter)[0].jobs,
    }),
    [ledger, filter],
  );
  const opened = useMemo(() => jobAt(whole, link.job), [whole, link.job]);
  useKeys({ Escape: () => go(opened === undefined ? NO_FILTER : { job: undefined }) });
  const shown = { ledger, filter };
  return (
    <div class="scroll jobs-page">
      <Header
        facts={count > 0 ? facts : facts.slice(0, 1)}
        findings={findings}
        findingLink={({ name, text }) => {
          const user = ledger.labels.user.find((label) => text.startsWith(`${label}'s `));
          return linkTo({ ...NO_FILTER, user, name: name ?? undefined });
        }}
        warnings={ledger.warnings}
        shortcuts={SHORTCUTS}
      >
        <OwnerChoices {...shown} />
      </Header>
      <main>
        <FilterBar {...shown} />
        {count === 0 ? (
          <p class="empty">
            {whole.jobs === 0 ? "There is no finished job in these logs." : "No job matches."}
          </p>
        ) : (
          <div class="jobs-dashboard">
            <CoresInUse {...shown} />
            <HeldAgainstUsed {...shown} />
            <Wasters {...shown} />
            <Waits {...shown} />
            <Outcomes {...shown} />
            <JobTable {...shown} />
          </div>
        )}
        {opened !== undefined && <JobCard ledger={whole} job={opened} />}
      </main>
    </div>
  );
}
