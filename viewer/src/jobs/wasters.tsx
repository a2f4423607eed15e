import { useMemo } from "preact/hooks";
import type { Columns } from "../ui/columns";
import { Table } from "../ui/table";
import { capitalised, share } from "../ui/units";
import { toggle, without } from "./filter";
import { Panel, type PanelProps, useOwner } from "./panel";
import {
  cpuEfficiency,
  gpuEfficiency,
  hasGpuPeaks,
  hours,
  inUnits,
  knowsGpuUse,
  memoryEfficiency,
  sumCells,
  type Totals,
  wastedHours,
} from "./totals";

export const WASTED_MEANS =
  "The core-hours of runs that failed, timed out or ran out of memory, and the idle ones of the rest";
const WASTED_BILLING_MEANS =
  "The billing-hours of runs that failed, timed out or ran out of memory, and of the rest those for idle cores, idle GPUs and unused memory";

export function Wasters({ ledger, filter }: PanelProps) {
  const [by, controls] = useOwner("wasters", "Sum by");
  const rows = useMemo(
    () => sumCells(ledger, without(filter, by), by).filter(({ jobs }) => jobs > 0),
    [ledger, filter, by],
  );
  // Where the site weighs memory and GPUs, so does the ranking.
  const wasted = ledger.isWeighted ? "wastedBilling" : "wasted";
  const unit = ledger.isWeighted ? "billing-hours" : "core-hours";
  const allWasted = rows.reduce((sum, totals) => sum + totals[wasted], 0);
  const columns: Columns<Totals> = [
    { id: "name", heading: capitalised(by), value: ({ index }) => ledger.labels[by][index] },
    ledger.knowsWaste && {
      id: wasted,
      heading: "Wasted",
      title: ledger.isWeighted ? WASTED_BILLING_MEANS : WASTED_MEANS,
      unit: "hours",
      value: (totals) =>
        wastedHours(totals) === null && totals[wasted] === 0 ? null : hours(totals[wasted]),
      share: (totals) => share(totals[wasted], allWasted),
    },
    ledger.isWeighted && {
      id: "billing",
      heading: "Billing",
      title: "Billing-hours",
      unit: "hours",
      width: 80,
      value: ({ billing }) => hours(billing),
    },
    {
      id: "core",
      heading: "Core-hours",
      unit: "hours",
      optional: ledger.isWeighted,
      value: ({ core }) => (ledger.knowsCores ? hours(core) : null),
    },
    { id: "cpu", heading: "CPU", unit: "fraction", width: 64, value: cpuEfficiency },
    knowsGpuUse(ledger) && {
      id: "gpu",
      heading: hasGpuPeaks(ledger) ? "GPU peak" : "GPU",
      unit: "fraction",
      width: 88,
      optional: true,
      value: gpuEfficiency,
    },
    ledger.knowsCost && {
      id: "cost",
      heading: "Cost",
      unit: "money",
      optional: true,
      value: ({ cost }) => inUnits(cost),
    },
    { id: "memory", heading: "Memory", unit: "fraction", width: 76, optional: true, value: memoryEfficiency },
    { id: "jobs", heading: "Jobs", unit: "count", width: 72, optional: true, value: ({ jobs }) => jobs },
  ];
  return (
    <Panel
      area="wasters"
      title={ledger.knowsWaste ? "Largest wasters" : "Largest users"}
      note={ledger.knowsWaste ? `${unit} idle or lost` : undefined}
      controls={controls}
    >
      <Table
        label={`Usage by ${by}`}
        rows={rows}
        columns={columns}
        sort={{ id: ledger.knowsWaste ? wasted : "core", descending: true }}
        selected={({ index }) => index === filter.chosen[by]}
        onSelect={({ index }) => toggle(ledger, filter, by, index)}
      />
    </Panel>
  );
}
