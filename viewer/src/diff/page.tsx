import "./diff.css";
import { FLAME_SHORTCUTS } from "../flame/flame_graph";
import type { PageProps } from "../shell/documents";
import { type Fact, Header } from "../shell/header";
import { SearchField } from "../ui/controls";
import { Split } from "../ui/split";
import { Tabs } from "../ui/tabs";
import { formatQuantity } from "../ui/units";
import { difference, relativeText, signedQuantity } from "./change";
import { DiffFlame } from "./flame";
import { GROUPINGS, hasRows, type Outline, type Total } from "./model";
import { ChangesTable, DatasetsTable, HEADINGS } from "./tables";

const fromTo = (total: Total, unit: string): string =>
  `${formatQuantity(total.old, unit)} → ${formatQuantity(total.new, unit)}`;

function clockFacts({ wall_time, cpu_time }: Outline): Fact[] {
  const fact = (clock: Total | null, label: string) =>
    clock ? [{ value: fromTo(clock, "seconds"), label }] : [];
  return [...fact(wall_time, "on the clock"), ...fact(cpu_time, "of CPU in all")];
}

function factsOf({ total, heading, metric: { unit } }: Outline): Fact[] {
  const facts = [{ value: fromTo(total, unit), label: heading }];
  if (difference(total) === 0) return facts;
  facts.push({
    value: signedQuantity(difference(total), unit),
    label: total.old ? `(${relativeText(total)})` : "",
  });
  if (total.margin) facts.push({ value: `±${signedQuantity(total.margin, unit).slice(1)}`, label: "noise" });
  return facts;
}

export function DiffPage({ document }: PageProps) {
  const outline = document.json<Outline>();
  const groupings = GROUPINGS.filter((grouping) => hasRows(document, grouping));
  const tables = groupings.map((grouping) => {
    const table = <ChangesTable document={document} grouping={grouping} />;
    const withFlame = (
      <Split label="Table and flame graph" direction="column" initial={0.42}>
        {table}
        <DiffFlame document={document} />
      </Split>
    );
    return {
      id: grouping,
      label: `${HEADINGS[grouping]}s`,
      render: () => (grouping === "function" && document.has("tree.parent") ? withFlame : table),
    };
  });
  const datasets = { id: "datasets", label: "Datasets", render: () => <DatasetsTable document={document} /> };
  const tabs = outline.datasets.length > 0 ? [...tables, datasets] : tables;
  return (
    <div class="fill diff">
      <Header
        facts={[...factsOf(outline), ...clockFacts(outline)]}
        findings={outline.sentences.map(({ text, tone }) => ({
          rule: tone,
          text,
          file: null,
          line: null,
          name: null,
        }))}
        warnings={outline.warnings}
        shortcuts={{ "Flame graph": FLAME_SHORTCUTS }}
      >
        <SearchField label="Search" name="q" />
      </Header>
      {tabs.length > 0 ? (
        <Tabs tabs={tabs} initial={outline.opening_tab} />
      ) : (
        <main class="empty">Neither side has any cost to compare.</main>
      )}
      <footer class="diff-notes">{outline.notes.join(" ").trim()}</footer>
    </div>
  );
}
