import "./jobs.css";
import { useMemo } from "preact/hooks";
import type { PageProps } from "../shell/documents";
import { type Fact, Header } from "../shell/header";
import { useKeys } from "../shell/keys";
import { go, linkTo, useLink } from "../shell/link";
import { Crumb, Select } from "../ui/controls";
import { capitalised, formatQuantity } from "../ui/units";
import { Outcomes, Waits } from "./bars";
import { DIMENSIONS, type Ledger, OWNERS, POOLED, periodsText, readLedger } from "./data";
import { type Filter, filterAt, isUnfiltered } from "./filter";
import { JobTable } from "./job_table";
import type { PanelProps } from "./panel";
import { CoresInUse, HeldAgainstUsed } from "./timelines";
import {
  cost,
  cpuEfficiency,
  hours,
  knowsCost,
  memoryEfficiency,
  sumCells,
  wallEfficiency,
  wastedHours,
} from "./totals";
import { Wasters } from "./wasters";

const FILTER_KEYS = [...DIMENSIONS, "from", "to"];
const NO_FILTER = Object.fromEntries([...FILTER_KEYS, "q", "profile"].map((key) => [key, undefined]));
const SHORTCUTS = {
  Dashboard: [
    ["/", "Search the jobs"],
    ["Escape", "Clear all filters"],
  ],
} as const;

function factsOf(ledger: Ledger, filter: Filter): Fact[] {
  const [totals] = sumCells(ledger, filter);
  const [first, last] = filter.periods ?? [0, ledger.periodSeconds.length - 1];
  const seconds = ledger.periodSeconds.subarray(first, last + 1).reduce((sum, each) => sum + each, 0);
  const offered = (ledger.capacity ?? 0) * seconds;
  const facts: [value: number | null, unit: string, label: string][] = [
    [totals.jobs, "count", totals.jobs === 1 ? "job" : "jobs"],
    [ledger.knowsCores ? hours(totals.core) : null, "hours", "core-hours"],
    [totals.gpu > 0 ? hours(totals.gpu) : null, "hours", "GPU-hours"],
    [knowsCost(ledger) ? cost(ledger, totals.core, totals.gpu) : null, "money", "cost"],
    [
      offered > 0 ? totals.core / offered : null,
      "fraction",
      `of ${formatQuantity(ledger.capacity, "count")} cores`,
    ],
    [cpuEfficiency(totals), "fraction", "of CPU used"],
    [memoryEfficiency(totals), "fraction", "of memory used"],
    [wallEfficiency(totals), "fraction", "of walltime used"],
    [ledger.knowsWaste ? wastedHours(totals) : null, "hours", "core-hours wasted"],
  ];
  return facts
    .filter(([value]) => value !== null)
    .map(([value, unit, label]) => ({ value: formatQuantity(value, unit), label }));
}

function OwnerChoices({ ledger, filter }: PanelProps) {
  const options = useMemo(
    () =>
      OWNERS.map((owner) =>
        ["", ...[...ledger.labels[owner]].sort()].map((label) => [label, label || "all"] as const),
      ),
    [ledger],
  );
  return (
    <>
      {OWNERS.map((owner, index) => (
        <Select
          key={owner}
          label={capitalised(owner)}
          value={ledger.labels[owner][filter.chosen[owner] ?? -1] ?? ""}
          options={options[index]}
          onChange={(label) => go({ [owner]: label })}
        />
      ))}
    </>
  );
}

function FilterBar({ ledger, filter }: PanelProps) {
  const periods = ledger.periodStart.length;
  const pooled = OWNERS.some((owner) => ledger.labels[owner].includes(POOLED));
  return (
    <div class="toolbar" role="group" aria-label="Filters">
      {ledger.writtenWith && <span class="badge">This page holds only: {ledger.writtenWith}</span>}
      {filter.periods ? (
        <Crumb
          text={periodsText(ledger, ...filter.periods)}
          onRemove={() => go({ from: undefined, to: undefined })}
        />
      ) : (
        periods > 0 && <span>{periodsText(ledger, 0, periods - 1)}</span>
      )}
      {DIMENSIONS.map((dimension) => {
        const label = ledger.labels[dimension][filter.chosen[dimension] ?? -1];
        return (
          label && (
            <Crumb
              key={dimension}
              text={`${dimension}: ${label}`}
              onRemove={() => go({ [dimension]: undefined })}
            />
          )
        );
      })}
      {isUnfiltered(filter) && (
        <span class="muted">Click on a name, bar or area to filter everything by it.</span>
      )}
      {pooled && (
        <span class="muted push">To keep this page small, the smallest users and accounts are pooled.</span>
      )}
    </div>
  );
}

export function JobsPage({ document }: PageProps) {
  const link = useLink();
  const ledger = useMemo(() => readLedger(document), [document]);
  const filter = useMemo(() => filterAt(link, ledger), [ledger, ...FILTER_KEYS.map((key) => link[key])]);
  const facts = useMemo(() => factsOf(ledger, filter), [ledger, filter]);
  useKeys({ Escape: () => go(NO_FILTER) });
  const shown = { ledger, filter };
  return (
    <>
      <Header
        facts={facts}
        findings={ledger.findings}
        findingLink={({ name, text }) => {
          const user = ledger.labels.user.find((label) => text.startsWith(`${label}'s `));
          return linkTo({ ...NO_FILTER, user, q: name ?? undefined });
        }}
        warnings={ledger.warnings}
        shortcuts={SHORTCUTS}
      >
        <OwnerChoices {...shown} />
      </Header>
      <main class="fill">
        <FilterBar {...shown} />
        {ledger.jobs === 0 ? (
          <p class="empty">There is no finished job in these logs.</p>
        ) : (
          <div class="scroll jobs-dashboard">
            <CoresInUse {...shown} />
            <HeldAgainstUsed {...shown} />
            <Wasters {...shown} />
            <Waits {...shown} />
            <Outcomes {...shown} />
            <JobTable {...shown} />
          </div>
        )}
      </main>
    </>
  );
}
