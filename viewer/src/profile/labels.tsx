// Small pieces that several views show in the same way.
import { go } from "../shell/link";
import { Toggle } from "../ui/controls";
import { estimateMark, formatQuantity, formatShare } from "../ui/units";
import type { Metric, Run } from "./model";
import { functionName, KIND_NAMES, moduleAside } from "./names";
import { accuracyOf, totalOf } from "./queries/aggregate";
import { hasInternalFrames, hasRecursion } from "./queries/filter";
import type { Stacks } from "./queries/stacks";
import type { View } from "./view";

export function FunctionLabel({ run, fn }: { run: Run; fn: number }) {
  const [module, kind] = [moduleAside(run, fn), run.header.kinds[fn]];
  return (
    <>
      {functionName(run, fn)}
      {module && <span class="aside">{module}</span>}
      {kind !== "ordinary" && kind !== "call_site" && <span class="badge">{KIND_NAMES[kind]}</span>}
    </>
  );
}

/** "1.20 s (58.0%)". */
export function amount(stacks: Stacks, metric: Metric, value: number, estimated = false): string {
  const quantity = estimateMark(value, estimated) + formatQuantity(value, metric.unit);
  return value === 0 || metric.unit === "percent"
    ? quantity
    : `${quantity} (${formatShare(value, totalOf(stacks, metric))})`;
}

const ESTIMATES: Record<Metric["accuracy"], [label: string, reason: string] | undefined> = {
  exact: undefined,
  rounded: ["≈ rounded", "The file rounds each figure, so a sum of several is approximate."],
  tree_estimated: [
    "≈ estimated",
    "The file has calls but no stacks, so these are a guess that fits its figures.",
  ],
  estimated: ["≈ estimated", "The file does not state these figures; they are worked out from others."],
};

/** Says that the tree's figures are approximate, if they are. */
export function EstimateBadge({ view: { stacks, metric } }: { view: View }) {
  const estimate = ESTIMATES[accuracyOf(stacks, metric)];
  return estimate ? (
    <span class="badge estimate" title={estimate[1]}>
      {estimate[0]}
    </span>
  ) : null;
}

/** Each is offered only where it would change something. */
export function TidyingToggles({ view: { stacks, link } }: { view: View }) {
  return (
    <>
      {hasInternalFrames(stacks) && (
        <Toggle
          label="Hide internals"
          value={!link.internal}
          onChange={(on) => go({ internal: on ? undefined : "shown" })}
        />
      )}
      {hasRecursion(stacks) && (
        <Toggle
          label="Collapse recursion"
          value={!!link.collapse}
          onChange={(on) => go({ collapse: on ? "on" : undefined })}
        />
      )}
    </>
  );
}
