import { useMemo } from "preact/hooks";
import type { Columns } from "../ui/columns";
import { Table } from "../ui/table";
import { capitalised, share } from "../ui/units";
import { toggle, without } from "./filter";
import { Panel, type PanelProps, useOwner } from "./panel";
import {
  cost,
  cpuEfficiency,
  hours,
  knowsCost,
  memoryEfficiency,
  sumCells,
  type Totals,
  wastedHours,
} from "./totals";

export const WASTED_MEANS =
  "The core-hours of runs that failed, timed out or ran out of memory, and the idle ones of the rest";

export function Wasters({ ledger, filter }: PanelProps) {
  const [by, controls] = useOwner("wasters", "Sum by");
  const rows = useMemo(
    () => sumCells(ledger, without(filter, by), by).filter(({ jobs }) => jobs > 0),
    [ledger, filter, by],
  );
  const allWasted = rows.reduce((sum, { wasted }) => sum + wasted, 0);
  const columns: Columns<Totals> = [
    { id: "name", heading: capitalised(by), value: ({ index }) => ledger.labels[by][index] },
    ledger.knowsWaste && {
      id: "wasted",
      heading: "Wasted",
      title: WASTED_MEANS,
      unit: "hours",
      value: wastedHours,
      share: ({ wasted }) => share(wasted, allWasted),
    },
    {
      id: "core",
      heading: "Core-hours",
      unit: "hours",
      value: ({ core }) => (ledger.knowsCores ? hours(core) : null),
    },
    { id: "cpu", heading: "CPU", unit: "fraction", width: 64, value: cpuEfficiency },
    knowsCost(ledger) && {
      id: "cost",
      heading: "Cost",
      unit: "money",
      optional: true,
      value: ({ core, gpu }) => cost(ledger, core, gpu),
    },
    { id: "memory", heading: "Memory", unit: "fraction", width: 76, optional: true, value: memoryEfficiency },
    { id: "jobs", heading: "Jobs", unit: "count", width: 72, optional: true, value: ({ jobs }) => jobs },
  ];
  return (
    <Panel
      area="wasters"
      title={ledger.knowsWaste ? "Largest wasters" : "Largest users"}
      note={ledger.knowsWaste ? "core-hours idle or lost" : undefined}
      controls={controls}
    >
      <Table
        label={`Usage by ${by}`}
        rows={rows}
        columns={columns}
        sort={{ id: ledger.knowsWaste ? "wasted" : "core", descending: true }}
        selected={({ index }) => index === filter.chosen[by]}
        onSelect={({ index }) => toggle(ledger, filter, by, index)}
      />
    </Panel>
  );
}
