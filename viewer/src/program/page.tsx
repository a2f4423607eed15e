import "./program.css";
import { useMemo } from "preact/hooks";
import type { PageProps } from "../shell/documents";
import { type Fact, Header } from "../shell/header";
import type { Shortcuts } from "../shell/help";
import { go, type Link, linkTo, useLink } from "../shell/link";
import { Split } from "../ui/split";
import { formatQuantity } from "../ui/units";
import { FlowGraph } from "./flow_graph";
import { NONE, Program } from "./model";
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

/** The fragment names either a step of the graph or a node of the tree; the other follows from it. */
function selectionAt(program: Program, link: Link): { step: number; node: number } {
  const step = Number(link.step);
  if (step in program.stepNodes) return { step, node: program.stepNodes[step] };
  const node = Number(link.node);
  if (node in program.parents) return { step: program.stepAround(node)?.id ?? NONE, node };
  return { step: NONE, node: NONE };
}

export function ProgramPage({ document }: PageProps) {
  const program = useMemo(() => new Program(document), [document]);
  const { findings, warnings } = program.members;
  const { step, node } = selectionAt(program, useLink());
  const selectNode = (node: number) => go({ node, step: undefined });
  return (
    <>
      <Header
        facts={factsOf(program)}
        findings={findings.slice(0, MOST_FINDINGS)}
        findingLink={(finding) =>
          linkTo({ step: program.findingSteps[findings.indexOf(finding)], node: undefined })
        }
        warnings={warnings}
        shortcuts={SHORTCUTS}
      />
      <main class="fill program">
        <Split label="Width of the data flow" direction="row" initial={0.54}>
          <FlowGraph program={program} selected={step} onSelect={(step) => go({ step, node: undefined })} />
          <Split label="Height of the tree" direction="column" initial={0.52}>
            <ProgramTree program={program} selected={node} onSelect={selectNode} />
            <ProgramText program={program} selected={node} onSelect={selectNode} />
          </Split>
        </Split>
      </main>
    </>
  );
}
