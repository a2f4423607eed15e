import type { ComponentChildren } from "preact";
import { go } from "../../shell/link";
import { capitalised, estimateMark, formatQuantity } from "../../ui/units";
import type { Metric } from "../model";
import { metricName } from "../names";
import { type Grouping, groupCosts } from "../queries/aggregate";
import { deselecting } from "../selection";
import type { View } from "../view";

interface SummaryProps {
  view: View;
  title: ComponentChildren;
  code?: string;
  cost(metric: Metric): { self: number; total: number; estimated: boolean };
}

/** The name of the selection, with its self and total in every metric. */
export function Summary({ view, title, code, cost }: SummaryProps) {
  const row = (metric: Metric) => {
    const { self, total, estimated } = cost(metric);
    const cell = (value: number) => (
      <td data-value={value}>{estimateMark(value, estimated) + formatQuantity(value, metric.unit)}</td>
    );
    return (
      <tr key={metric.name} class={metric === view.metric ? "chosen" : undefined}>
        <th scope="row">{capitalised(metricName(metric))}</th>
        {cell(self)}
        {metric.adding === "sum" ? cell(total) : <td />}
      </tr>
    );
  };
  return (
    <section>
      <div class="subject">
        <h2>{title}</h2>
        <button
          type="button"
          class="icon"
          aria-label="Select nothing"
          title="Select nothing (Esc)"
          onClick={() => go(deselecting(view.link))}
        >
          ×
        </button>
      </div>
      {code && <pre>{code}</pre>}
      <table class="summary-table">
        <thead>
          <tr>
            <td />
            <th scope="col">Self</th>
            <th scope="col">Total</th>
          </tr>
        </thead>
        <tbody>{view.stacks.metrics.map(row)}</tbody>
      </table>
    </section>
  );
}

export function groupCost({ stacks }: View, grouping: Grouping, group: number): SummaryProps["cost"] {
  return (metric) => {
    const { self, total, estimated } = groupCosts(stacks, metric, grouping);
    return { self: self[group] ?? 0, total: total[group] ?? 0, estimated: estimated(group) };
  };
}
