import { amount } from "../labels";
import { NONE } from "../model";
import { metricName } from "../names";
import { groupCosts, groupFrames, isEstimated, topGroups } from "../queries/aggregate";
import { mixesOwnAndLibraryLines, ownLines } from "../queries/own_lines";
import type { View } from "../view";
import { CostList, functionEntry, lineEntry } from "./cost_list";

/** What the side panel shows while nothing is selected. */
export function Overview({ view }: { view: View }) {
  const { run, stacks, metric, total } = view;
  const mixed = metric.adding === "sum" && mixesOwnAndLibraryLines(run);
  const onLines = groupCosts(stacks, metric, "line").self.reduce((sum, value) => sum + value, 0);
  const elsewhere = metric.adding === "sum" && !isEstimated(metric) && onLines > 0 ? total - onLines : 0;
  return (
    <>
      {mixed && (
        <CostList
          view={view}
          title="Your hottest lines"
          items={ownLines(stacks, metric)}
          entry={({ file, line, value }) => ({
            ...lineEntry(run, file, line, value),
            estimated: isEstimated(metric),
          })}
        />
      )}
      <Hottest view={view} grouping="function" title="Hottest functions" />
      <Hottest view={view} grouping="line" title="Hottest lines" />
      {elsewhere > total / 1000 && (
        <p class="muted">{amount(stacks, metric, elsewhere)} is on no line of source.</p>
      )}
      <p class="muted">
        By self {metricName(metric)}
        {mixed && "; your lines include the libraries that they call"}. Select a frame, a line or a row for
        its callers and callees.
      </p>
    </>
  );
}

function Hottest({ view, grouping, title }: { view: View; grouping: "function" | "line"; title: string }) {
  const { run, stacks, metric } = view;
  const { keys } = groupFrames(run, grouping);
  const { self, estimated } = groupCosts(stacks, metric, grouping);
  const entry = (group: number) => {
    const { fn, file, line } = keys[group];
    const shown = fn === NONE ? lineEntry(run, file, line, self[group]) : functionEntry(run, fn, self[group]);
    return { ...shown, estimated: estimated(group) };
  };
  return (
    <CostList
      view={view}
      title={title}
      items={topGroups(stacks, metric, grouping).filter((group) => self[group] > 0)}
      entry={entry}
    />
  );
}
