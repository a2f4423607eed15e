import { useMemo } from "preact/hooks";
import { go, useLink } from "../shell/link";
import { Crumb, SearchField, Select } from "../ui/controls";
import { compareText } from "../ui/text";
import { baseName, capitalised, countOf, formatCount } from "../ui/units";
import { DIMENSIONS, OWNERS, POOLED, periodsText } from "./data";
import type { PanelProps } from "./panel";
import { PeriodChoice } from "./period_choice";

export function OwnerChoices({ ledger }: PanelProps) {
  const link = useLink();
  const sorted = useMemo(
    () => OWNERS.map((owner) => [...ledger.labels[owner]].sort(compareText)),
    [ledger.labels],
  );
  return (
    <>
      {OWNERS.map((owner, index) => {
        const [labels, chosen = ""] = [sorted[index], link[owner]];
        const all = ledger.writtenWith ? "all in this page" : "all";
        return (
          <Select
            key={owner}
            label={capitalised(owner)}
            value={chosen}
            options={[...new Set(["", ...labels, chosen])].map((label) => [label, label || all] as const)}
            onChange={(label) => go({ [owner]: label })}
          />
        );
      })}
    </>
  );
}

/** States every filter in force. */
export function FilterBar({ ledger, filter }: PanelProps) {
  const link = useLink();
  const pooled = OWNERS.some((owner) => ledger.labels[owner].includes(POOLED));
  const profile = ledger.profiles.find(({ document }) => String(document) === link.profile)?.name;
  const chosen = [
    ...DIMENSIONS.filter((dimension) => dimension in filter.chosen).map((key) => [key, link[key]]),
    ["name", link.name],
    ["profile", (profile && baseName(profile)) || profile || link.profile],
  ];
  return (
    <div class="toolbar jobs-filters" role="group" aria-label="Filters">
      <PeriodChoice {...{ ledger, filter }} />
      <SearchField label="Search jobs" name="q" />
      {ledger.writtenWith && <span class="badge">This page holds only: {ledger.writtenWith}</span>}
      {filter.periods && (
        <Crumb
          text={periodsText(ledger, ...filter.periods)}
          onRemove={() => go({ from: undefined, to: undefined })}
        />
      )}
      {chosen.map(
        ([key = "", value]) =>
          value && <Crumb key={key} text={`${key}: ${value}`} onRemove={() => go({ [key]: undefined })} />,
      )}
      {ledger.picked && ledger.ids.length < ledger.jobs && (
        <span class="badge">
          Searched and added up: only the {formatCount(ledger.ids.length)} listed of{" "}
          {countOf(ledger.jobs, "job")}
        </span>
      )}
      {pooled && (
        <span class="muted push">To keep this page small, the smallest users and accounts are pooled.</span>
      )}
    </div>
  );
}
