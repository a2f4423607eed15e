import { useMemo } from "preact/hooks";
import { FlameGraph } from "../flame/flame_graph";
import type { FlameTree } from "../flame/layout";
import type { PageProps, ReportDocument } from "../shell/documents";
import { go, useLink } from "../shell/link";
import { cssValue, useTheme } from "../shell/theme";
import { Segments } from "../ui/controls";
import { Figures } from "../ui/tooltip";
import { formatQuantity } from "../ui/units";
import {
  difference,
  direction,
  fillVariable,
  MARKS,
  presence,
  relativeText,
  STRENGTHS,
  signedQuantity,
  Verdict,
} from "./change";
import { changesIn, type Outline, searchSubjects } from "./model";

const WIDTHS = [
  ["both", "Both"],
  ["old", "Old"],
  ["new", "New"],
] as const;
type Widths = (typeof WIDTHS)[number][0];

/** Each stack gets the larger of its two costs, so that what vanished has room as well as what appeared. */
function roomForBoth(parents: Float64Array, old: Float64Array, now: Float64Array): Float64Array {
  const [oldSelf, newSelf] = [old.slice(), now.slice()];
  const room = new Float64Array(parents.length);
  for (let node = parents.length - 1; node >= 0; node--) {
    room[node] += Math.max(0, oldSelf[node], newSelf[node]);
    if (node === 0) break;
    oldSelf[parents[node]] -= old[node];
    newSelf[parents[node]] -= now[node];
    room[parents[node]] += room[node];
  }
  return room;
}

function flameTree(document: ReportDocument, widths: Widths): FlameTree<number> {
  const [parents, old, now] = ["parent", "old", "new"].map((part) => document.numbers(`tree.${part}`));
  const both = roomForBoth(parents, old, now);
  const sizes = { both, old, new: now }[widths];
  const children: number[][] = Array.from(parents, () => []);
  const depths = new Int32Array(parents.length);
  for (let node = 1; node < parents.length; node++) {
    children[parents[node]].push(node);
    depths[node] = depths[parents[node]] + 1;
  }
  // One order for all widths, so that switching moves the boxes as little as can be.
  for (const siblings of children) siblings.sort((a, b) => both[b] - both[a]);
  return {
    roots: children[0],
    children: (node) => children[node],
    size: (node) => sizes[node],
    total: sizes[0],
    depth: depths.reduce((deepest, depth) => Math.max(deepest, depth), 0),
  };
}

const LEGEND: readonly (readonly [text: string, fills: string[]])[] = [
  ["▼ less", STRENGTHS.map((strength) => `less-${strength}`).reverse()],
  ["within noise", ["noise"]],
  ["▲ more", STRENGTHS.map((strength) => `more-${strength}`)],
];

function Legend({ noiseKnown }: { noiseKnown: boolean }) {
  const entries: typeof LEGEND = noiseKnown ? LEGEND : [["? may be noise", ["unknown"]]];
  return (
    <ul class="diff-legend push" aria-label="Colours">
      {entries.map(([text, fills]) => (
        <li key={text}>
          {fills.map((fill) => (
            <span key={fill} class="swatch" style={{ background: `var(--diff-${fill})` }} />
          ))}
          {text}
        </li>
      ))}
    </ul>
  );
}

export function DiffFlame({ document }: PageProps) {
  const { width, fn, q = "" } = useLink();
  const widths = width === "old" || width === "new" ? width : "both";
  const tree = useMemo(() => flameTree(document, widths), [document, widths]);
  const fills = useMemo(() => new Map<string, string>(), [useTheme()]);
  const outline = document.json<Outline>();
  const { unit } = outline.metric;
  const functions = document.numbers("tree.function");
  const changeAt = changesIn(document, "tree");
  const nameAt = (node: number) => outline.function[functions[node]][0];
  const { found } = useMemo(() => searchSubjects(outline.function, q), [outline, q]);
  const noiseKnown = useMemo(() => !document.numbers("tree.significant").includes(-1), [document]);
  const sought = useMemo(() => {
    if (q) return (node: number) => found[functions[node]];
    return fn === undefined ? undefined : (node: number) => String(functions[node]) === fn;
  }, [found, fn]);

  const colour = (node: number) => {
    const variable = fillVariable(changeAt(node));
    if (!fills.has(variable)) fills.set(variable, cssValue(variable));
    return fills.get(variable) as string;
  };
  const label = (node: number) => {
    const change = changeAt(node);
    if (direction(change) === "noise") return nameAt(node);
    const marked = `${MARKS[direction(change)]} ${nameAt(node)}`;
    const roomy = tree.size(node) > tree.total / 8;
    return roomy ? `${marked}  ${presence(change) ?? relativeText(change)}` : marked;
  };
  const tooltip = (node: number) => {
    const change = changeAt(node);
    return (
      <>
        <b>{nameAt(node)}</b> <span class="muted">on this stack, with its callees</span>
        <Figures
          rows={[
            ["Old", formatQuantity(change.old, unit)],
            ["New", formatQuantity(change.new, unit)],
            [
              "Change",
              `${signedQuantity(difference(change), unit)} ${change.old ? `(${relativeText(change)})` : ""}`,
            ],
            ["Verdict", <Verdict key="verdict" change={change} status={presence(change)} />],
          ]}
        />
      </>
    );
  };
  return (
    <>
      <div class="toolbar">
        <h2>Flame graph</h2>
        <Segments
          label="Widths"
          value={widths}
          options={WIDTHS}
          onChange={(chosen) => go({ width: chosen === "both" ? undefined : chosen })}
        />
        <span class="muted">
          {widths === "both"
            ? "Each stack is as wide as on its costlier side"
            : `Widths are the ${widths} costs`}
        </span>
        <Legend noiseKnown={noiseKnown} />
      </div>
      <FlameGraph
        label="Differential flame graph"
        tree={tree}
        unit={unit}
        sought={sought}
        name={label}
        colour={colour}
        tooltip={tooltip}
        emphasis={(node) =>
          String(functions[node]) === fn ? "selected" : found[functions[node]] ? undefined : "dim"
        }
        onSelect={(node) => go({ fn: node === undefined ? undefined : functions[node] })}
      />
    </>
  );
}
