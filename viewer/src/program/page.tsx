import "./program.css";
import type { PageProps } from "../shell/documents";
import { type Fact, Header } from "../shell/header";
import type { Shortcuts } from "../shell/help";
import { linkTo, useLink } from "../shell/link";
import { Split } from "../ui/split";
import { formatQuantity } from "../ui/units";
import { FlowGraph } from "./flow_graph";
import { programOf } from "./kernels";
import type { Program } from "./model";
import { Ranking } from "./ranking";
import { selectingStep, selectionAt } from "./selection";
import { ProgramText } from "./text";
import { ProgramTree } from "./tree";

const SHORTCUTS: Shortcuts = {
  "Data flow": [
    ["↑ ↓", "Previous or next operation"],
    ["Shift+arrows", "Pan"],
    ["+ -", "Zoom"],
    ["0", "Fit"],
  ],
};

const NOUNS: Record<string, string> = {
  manifest: "manifest operation",
  fused: "fused producer",
  primitives: "scalar primitive",
};
const MOST_FINDINGS = 4;

function factsOf({ members }: Program): Fact[] {
  const facts = members.metrics.map(({ name, unit, total }) => ({
    value: formatQuantity(total, unit),
    label: name === "time" ? "in kernels" : NOUNS[name] + (total === 1 ? "" : "s"),
  }));
  const unlisted = members.findings.length - MOST_FINDINGS;
  const more = { value: formatQuantity(unlisted, "count"), label: "more marked ▲ in the graph" };
  return unlisted > 0 ? [...facts, more] : facts;
}

export function ProgramPage({ document }: PageProps) {
  const program = programOf(document);
  const { findings, warnings } = program.members;
  const { step, node } = selectionAt(program, useLink());
  return (
    <>
      <Header
        facts={factsOf(program)}
        findings={findings.slice(0, MOST_FINDINGS)}
        findingLink={(finding) => linkTo(selectingStep(program.findingSteps[findings.indexOf(finding)]))}
        warnings={warnings}
        shortcuts={SHORTCUTS}
      />
      <main class="fill program">
        <Split label="Width of the data flow" direction="row" initial={0.54}>
          <div class="fill">
            {program.timedSteps.length > 0 && <Ranking program={program} selected={step} />}
            <FlowGraph program={program} selected={step} />
          </div>
          <Split label="Height of the tree" direction="column" initial={0.52}>
            <ProgramTree program={program} selected={node} />
            <ProgramText program={program} selected={node} />
          </Split>
        </Split>
      </main>
    </>
  );
}
