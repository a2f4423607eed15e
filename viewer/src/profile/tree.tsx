import { go } from "../shell/link";
import type { Column } from "../ui/columns";
import { Segments } from "../ui/controls";
import { TreeTable } from "../ui/tree_table";
import { capitalised, share } from "../ui/units";
import { callFound, mainRangeOfCall, selectingCall } from "./calls";
import { EstimateBadge, FunctionLabel, TidyingToggles } from "./labels";
import { type Metric, NONE } from "./model";
import { lineName, metricName } from "./names";
import { accuracyOf, isEstimated } from "./queries/aggregate";
import { bottomUp, type Call, topDown } from "./queries/call_tree";
import { barOf, companions, tidiedStacks, type View, widthOf } from "./view";

/** Branches with this share of the whole start open, down to a screenful of levels. */
const OPEN_SHARE = 0.25;
const OPEN_DEPTH = 24;

export function Tree({ view }: { view: View }) {
  const { run, metric, link, total } = view;
  const stacks = tidiedStacks(view);
  const inverted = link.tree === "bottom-up";
  const tree = inverted ? bottomUp(stacks, metric) : topDown(stacks, metric, false);

  const column = (of: Metric, part: "self" | "total"): Column<Call> => {
    const value = (call: Call) => tree.cost(call, of)?.[part] ?? null;
    const estimated = (call: Call) =>
      accuracyOf(stacks, of) === "rounded" ? call.nodes.length > 1 : isEstimated(of);
    const common = { unit: of.unit, value, estimated, width: widthOf(of, of === metric && part === "total") };
    if (of !== metric)
      return { ...common, id: `metric:${of.name}`, heading: capitalised(metricName(of)), optional: true };
    const bar = part === "total" && { share: (call: Call) => share(value(call) ?? 0, total), bar: barOf(of) };
    return { ...common, id: part, heading: capitalised(part), ...bar };
  };
  const name = (call: Call) => {
    const range = mainRangeOfCall(tree, metric, call);
    const label = <FunctionLabel run={run} fn={call.fn} />;
    const [own, module] = [run.header.names[call.fn], run.header.modules[call.fn]];
    return (
      <span title={module ? `${own} in ${module}` : own}>
        {view.matches && callFound(stacks, call, view.matches) ? <mark>{label}</mark> : label}
        {range !== NONE && run.header.kinds[call.fn] !== "place" && (
          <span class="aside">{lineName(run, run.ranges.file[range], run.ranges.line[range])}</span>
        )}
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
        startsOpen={(call, depth) => !inverted && depth < OPEN_DEPTH && call.size >= OPEN_SHARE * tree.total}
        selected={(call) => call.fn === view.selection.fn}
        onSelect={(call) => go(selectingCall(tree, metric, call))}
      />
    </>
  );
}
