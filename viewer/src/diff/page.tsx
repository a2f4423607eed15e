import "./diff.css";
import { FLAME_SHORTCUTS } from "../flame/flame_graph";
import type { PageProps } from "../shell/documents";
import { type Fact, Header } from "../shell/header";
import { SearchField } from "../ui/controls";
import { Split } from "../ui/split";
import { Tabs } from "../ui/tabs";
import { formatQuantity } from "../ui/units";
import { difference, direction, relativeText, signedQuantity } from "./change";
import { DiffFlame } from "./flame";
import { GROUPINGS, hasRows, type Outline } from "./model";
import { ChangesTable, DatasetsTable, HEADINGS } from "./tables";

function factsOf({ total, metric: { name, unit } }: Outline): Fact[] {
  const facts = [
    { value: `${formatQuantity(total.old, unit)} → ${formatQuantity(total.new, unit)}`, label: name },
  ];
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
      render: () => (grouping === "function" ? withFlame : table),
    };
  });
  const datasets = { id: "datasets", label: "Datasets", render: () => <DatasetsTable document={document} /> };
  const tabs = outline.datasets.length > 0 ? [...tables, datasets] : tables;
  const sentences = [outline.verdict, outline.gate_sentence].filter((text) => text !== null);
  return (
    <div class="fill diff" data-total={direction(outline.total)} data-tripped={outline.gate?.tripped}>
      <Header
        facts={factsOf(outline)}
        findings={sentences.map((text) => ({ rule: "diff", text, file: null, line: null, name: null }))}
        warnings={outline.warnings}
        shortcuts={{ "Flame graph": FLAME_SHORTCUTS }}
      >
        <SearchField label="Search" name="q" />
      </Header>
      {tabs.length > 0 ? (
        <Tabs tabs={tabs} />
      ) : (
        <main class="empty">Neither side has any cost to compare.</main>
      )}
      <footer class="diff-notes">{outline.notes.join(" ").trim()}</footer>
    </div>
  );
}
