import { useMemo } from "preact/hooks";
import { go } from "../shell/link";
import type { Column } from "../ui/columns";
import { Segments } from "../ui/controls";
import { TreeTable } from "../ui/tree_table";
import { capitalised, share } from "../ui/units";
import { callFound, callsAbove, mainRangeOfCall, selectingCall, sizeFound } from "./calls";
import { EstimateBadge, FunctionLabel, TidyingToggles } from "./labels";
import { type Metric, NONE } from "./model";
import { functionId, lineName, metricName } from "./names";
import { accuracyOf, isEstimated } from "./queries/aggregate";
import { bottomUp, type Call, type MergedTree, topDown } from "./queries/call_tree";
import { selectedFrames } from "./selection";
import { barOf, companions, tidiedStacks, type View, widthOf } from "./view";

/** Branches with this share of the whole start open, down to a screenful of levels. */
const OPEN_SHARE = 0.25;
const OPEN_DEPTH = 24;
/** While there is a search, the branches that hold this share of what it finds start open instead. */
const FOUND_SHARE = 0.02;

/** The test of whether a branch starts open; undefined if the search finds nothing in the tree. */
function openForSearch(tree: MergedTree, matches: Uint8Array): ((call: Call) => boolean) | undefined {
  const all = tree.roots.reduce((sum, call) => sum + sizeFound(tree, call, matches), 0);
  if (all === 0) return undefined;
  const aboveLargest = new Set(callsAbove(tree, matches));
  return (call) => aboveLargest.has(call) || tree.sizeBeyond(call, matches) >= FOUND_SHARE * all;
}

export function Tree({ view }: { view: View }) {
  const { run, metric, link, total, matches, selection } = view;
  const stacks = tidiedStacks(view);
  const inverted = link.tree === "bottom-up";
  const tree = inverted ? bottomUp(stacks, metric) : topDown(stacks, metric, false);

  const found = useMemo(
    () => matches && ((call: Call) => callFound(stacks, call, matches)),
    [stacks, matches],
  );
  const openToMatches = useMemo(() => matches && openForSearch(tree, matches), [tree, matches]);
  const isLarge = (call: Call, depth: number) =>
    !inverted && depth < OPEN_DEPTH && call.size >= OPEN_SHARE * tree.total;
  const chosen = selectedFrames(selection, run);

  const column = (of: Metric, part: "self" | "total"): Column<Call> => {
    const value = (call: Call) => tree.cost(call, of)?.[part] ?? null;
    const estimated = (call: Call) =>
      accuracyOf(stacks, of) === "rounded" ? call.nodes.length > 1 : isEstimated(of);
    const common = { unit: of.unit, value, estimated, width: widthOf(of, of === metric && part === "total") };
    if (of !== metric)
      return { ...common, id: `metric:${of.name}`, heading: capitalised(metricName(of)), optional: true };
    const bar = part === "total" && { share: (call: Call) => share(value(call) ?? 0, total), bar: barOf(of) };
    return { ...common, id: part, heading: capitalised(part), optional: part === "self", ...bar };
  };
  const name = (call: Call, open: boolean) => {
    const range = mainRangeOfCall(tree, metric, call);
    const label = <FunctionLabel run={run} fn={call.fn} />;
    const [own, module] = [run.header.names[call.fn], run.header.modules[call.fn]];
    return (
      <span title={module ? `${own} in ${module}` : own}>
        {found?.(call) ? <mark>{label}</mark> : label}
        {range !== NONE && run.header.kinds[call.fn] !== "call_site" && (
          <span class="aside">{lineName(run, run.ranges.file[range], run.ranges.line[range])}</span>
        )}
        {!open && matches && tree.sizeBeyond(call, matches) > 0 && <span class="badge">matches inside</span>}
      </span>
    );
  };

  return (
    <>
      <div class="toolbar">
        <Segments
          label="Direction"
          value={inverted ? "bottom-up" : "top-down"}
          options={[
            ["top-down", "Top-down"],
            ["bottom-up", "Bottom-up"],
          ]}
          onChange={(direction) => go({ tree: direction })}
        />
        <EstimateBadge view={view} />
        <span class="push" />
        <TidyingToggles view={view} />
      </div>
      <TreeTable
        label="Call tree"
        tree={tree}
        heading={inverted ? "Function, then its callers" : "Function, then its callees"}
        name={name}
        columns={[
          column(metric, "total"),
          !inverted && metric.adding === "sum" && column(metric, "self"),
          ...(inverted ? [] : companions(view).map((other) => column(other, "total"))),
        ]}
        idOf={(call) => functionId(run, call.fn)}
        startsOpen={openToMatches ?? isLarge}
        selected={(call) => chosen !== undefined && callFound(stacks, call, chosen)}
        aboveSelection={() => (chosen ? callsAbove(tree, chosen) : [])}
        selecting={(call) => selectingCall(tree, metric, call)}
        found={found}
      />
    </>
  );
}
