import { useMemo, useState } from "preact/hooks";
import { FlameGraph } from "../../flame/flame_graph";
import type { Emphasis } from "../../flame/paint";
import { go } from "../../shell/link";
import { useStore } from "../../shell/store";
import { useTheme } from "../../shell/theme";
import { Segments } from "../../ui/controls";
import { type Figure, Figures } from "../../ui/tooltip";
import { capitalised } from "../../ui/units";
import { callFound, callName, mainRangeOfCall, rangesOfCall, selectingCall, siteOfCall } from "../calls";
import { FRAME_INK, functionColours, kindColour, plainColour } from "../colours";
import { amount, EstimateBadge, FunctionLabel, TidyingToggles } from "../labels";
import { NONE } from "../model";
import { KIND_NAMES, metricName, rangeName } from "../names";
import { groupCosts, isEstimated } from "../queries/aggregate";
import { bottomUp, type Call, type CallTree, topDown } from "../queries/call_tree";
import { pieceAt } from "../queries/heat";
import { timeOrder } from "../queries/time_order";
import { hasSamples } from "../queries/timeline";
import { deselecting } from "../selection";
import { companions, tidiedStacks, type View } from "../view";
import { hoveredRanges, hoveredSpot, isAt } from "./hover";

const ORDERS = {
  merged: ["Merged", (stacks, metric) => topDown(stacks, metric, true)],
  time: ["In time order", timeOrder],
  inverted: ["Inverted", bottomUp],
} satisfies Record<string, [string, typeof timeOrder]>;
type Order = keyof typeof ORDERS;

export function Flame({ view }: { view: View }) {
  const { run, metric, link } = view;
  const orders = (Object.keys(ORDERS) as Order[]).filter(
    (order) => order !== "time" || hasSamples(run, metric),
  );
  const order = orders.find((one) => one === link.flame) ?? "merged";
  const tree = ORDERS[order][1](tidiedStacks(view), metric);
  const beside = link.panes === "beside";
  return (
    <>
      <div class="toolbar">
        <Segments
          label="Order"
          value={order}
          options={orders.map((one) => [one, ORDERS[one][0]])}
          onChange={(flame) => go({ flame })}
        />
        <EstimateBadge view={view} />
        <KindLegend view={view} />
        <span class="push" />
        <TidyingToggles view={view} />
        {run.ranges.file.length > 0 && (
          <button
            type="button"
            class="icon side-by-side"
            aria-label={`Put the source ${beside ? "above" : "beside"} the graph`}
            title={`Put the source ${beside ? "above" : "beside"} the graph`}
            onClick={() => go({ panes: beside ? undefined : "beside" })}
          >
            <svg viewBox="0 0 16 16" aria-hidden="true" fill="none" stroke="currentColor" stroke-width="1.3">
              <rect x="1.5" y="2.5" width="13" height="11" rx="2" />
              <path d={beside ? "M2 8h12" : "M8 3v10"} />
            </svg>
          </button>
        )}
      </div>
      {tree.roots.length > 0 ? (
        <Graph view={view} tree={tree} inverted={order === "inverted"} />
      ) : (
        <p class="empty">No function has any {metricName(metric)} here.</p>
      )}
      {order === "time" && run.header.axisNote && <p class="note">{capitalised(run.header.axisNote)}</p>}
    </>
  );
}

function KindLegend({ view: { run, stacks, metric } }: { view: View }) {
  const { self } = groupCosts(stacks, metric, "function");
  const theme = useTheme();
  const kinds = (["gc", "jit", "copy", "idle"] as const).filter((kind) =>
    run.header.kinds.some((one, fn) => one === kind && self[fn] > 0),
  );
  return (
    <>
      {kinds.map((kind) => (
        <span key={kind} class="legend wide-only">
          <span class="swatch" style={{ background: kindColour(kind, theme) }} />
          {KIND_NAMES[kind]}
        </span>
      ))}
    </>
  );
}

/** The frames of the selected function or, without one, those that come from the selected source. */
function selectedCalls(
  { run, selection }: View,
  { stacks }: CallTree,
): ((call: Call) => boolean) | undefined {
  const { fn, file, line, column, range } = selection;
  if (fn !== NONE) return (call) => call.fn === fn;
  if (range !== NONE) return (call) => rangesOfCall(call, stacks).includes(range);
  if (line === 0) return undefined;
  const spot = { file, line, piece: pieceAt(run, file, line, column) };
  return (call) => rangesOfCall(call, stacks).some((one) => isAt(run, one, spot));
}

function Graph({ view, tree, inverted }: { view: View; tree: CallTree; inverted: boolean }) {
  const { run, metric, selection, matches } = view;
  const { stacks } = tree;
  const theme = useTheme();
  const colourOf = functionColours(run, theme);
  const spot = useStore(hoveredSpot);
  const [hovered, setHovered] = useState<Call>();
  const selected = useMemo(() => selectedCalls(view, tree), [selection, tree]);
  const found = useMemo(
    () => matches && ((call: Call) => callFound(stacks, call, matches)),
    [stacks, matches],
  );
  const sought = found ?? selected;

  const emphasis = (call: Call): Emphasis => {
    if (found && !found(call)) return "dim";
    if (selected?.(call)) return "selected";
    const likeHovered =
      hovered && call.fn === hovered.fn && call.range === hovered.range && call.track === hovered.track;
    const fromHovered = spot && rangesOfCall(call, stacks).some((range) => isAt(run, range, spot));
    return likeHovered || fromHovered ? "lit" : undefined;
  };
  const onHover = (call: Call | undefined) => {
    if (call === hovered) return;
    setHovered(call);
    const first = call ? mainRangeOfCall(tree, metric, call) : NONE;
    hoveredRanges.set(call && first !== NONE ? [first, ...rangesOfCall(call, stacks)] : undefined);
  };

  return (
    <FlameGraph
      label="Flame graph"
      tree={tree}
      inverted={inverted}
      isOwnCode={(call) => run.functions.library[call.fn] === 0}
      sought={sought}
      unit={metric.unit}
      name={(call) => callName(run, call)}
      colour={(call) => (call.fn === NONE ? plainColour(theme) : colourOf(call.fn))}
      ink={(call) => (call.fn === NONE ? undefined : FRAME_INK)}
      emphasis={emphasis}
      tooltip={(call) => <CallTooltip view={view} tree={tree} call={call} />}
      onHover={onHover}
      onSelect={(call) => go(call ? selectingCall(tree, metric, call) : deselecting(view.link))}
    />
  );
}

function CallTooltip({ view, tree, call }: { view: View; tree: CallTree; call: Call }) {
  const { run, metric } = view;
  const { stacks } = tree;
  const costs = [metric, ...companions(view)].flatMap((of): Figure[] => {
    const cost = tree.cost(call, of);
    if (!cost) return [];
    const total: Figure = [capitalised(metricName(of)), amount(stacks, of, cost.total, isEstimated(of))];
    const apart = of === metric && cost.self !== cost.total && cost.self !== 0;
    return apart ? [total, ["Self", amount(stacks, of, cost.self, isEstimated(of))]] : [total];
  });
  const everywhere = groupCosts(view.stacks, metric, "function");
  const [site, range] = [siteOfCall(call, stacks, metric), mainRangeOfCall(tree, metric, call)];
  return (
    <>
      <b>
        {call.fn === NONE ? <code>{callName(run, call)}</code> : <FunctionLabel run={run} fn={call.fn} />}
      </b>
      <Figures
        rows={[
          ...costs,
          call.fn !== NONE && [
            "All its calls",
            amount(stacks, metric, everywhere.total[call.fn], everywhere.estimated(call.fn)),
          ],
          site !== NONE && ["Called from", rangeName(run, site)],
          range !== site && [
            call.fn === NONE || run.ranges.column[range] > 0 ? "At" : "Hottest line",
            rangeName(run, range),
          ],
          ["Depth", call.depth + 1],
        ]}
      />
    </>
  );
}
