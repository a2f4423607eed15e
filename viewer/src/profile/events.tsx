import { useMemo } from "preact/hooks";
import { linkTo } from "../shell/link";
import type { Column, Columns } from "../ui/columns";
import { clamp } from "../ui/size";
import { Table } from "../ui/table";
import { capitalised, countOf, share } from "../ui/units";
import { NONE, type Run } from "./model";
import { functionName, rangeName } from "./names";
import { allStacks, functionOf, rangeOf, stacksWith } from "./queries/stacks";
import { clockOf, keptSamples, sampleNodes, sampleStarts, sampleValues } from "./queries/timeline";
import { selectingFunction, selectingRange } from "./selection";
import type { View } from "./view";

/** One for each key that any event's details have, unless it only repeats the event's name. */
function detailColumns(run: Run): Columns<number> {
  const { details, names } = run.header;
  const indexes = run.numbers("sample.detail");
  const eventNames = new Set<unknown>(names);
  const keys = details.flatMap((one) => Object.keys(one).filter((key) => !eventNames.has(one[key])));
  return [...new Set(keys)].map((key) => {
    const numeric = details.every((one) => !(key in one) || typeof one[key] === "number");
    const shown = details.map(({ [key]: detail = null }) => {
      if (detail === null || typeof detail === "number") return detail;
      return Array.isArray(detail) ? detail.join(" × ") : String(detail);
    });
    const longest = shown.reduce<number>((most, text) => Math.max(most, String(text).length), key.length);
    // A grid or a block sorts by how many it holds.
    const size = (event: number) => {
      const detail = details[indexes[event]]?.[key];
      return Array.isArray(detail)
        ? detail.reduce<number>((product, side) => product * Number(side), 1)
        : null;
    };
    const isShape = (detail: unknown) =>
      Array.isArray(detail) && detail.every((side) => typeof side === "number");
    const shaped = details.every((one) => !(key in one) || isShape(one[key]));
    const heading = capitalised(key.replaceAll("_", " "));
    return {
      id: key,
      heading,
      value: (event: number) => shown[indexes[event]] ?? null,
      sortBy: shaped ? size : undefined,
      width: clamp(28 + 7 * longest, 88, 200),
      optional: true,
      unit: numeric ? "count" : undefined,
    };
  });
}

/** The events in order. */
export function Events({ view }: { view: View }) {
  const { run, stacks, metric, matches } = view;
  const [all, nodes, starts] = [allStacks(run), sampleNodes(run), sampleStarts(run)];
  const timed = clockOf(run) ?? metric;
  const values = sampleValues(run, timed);
  const events = useMemo(() => {
    const found = matches && stacksWith(all, matches);
    return keptSamples(stacks).filter((event) => !found || found[nodes[event]]);
  }, [stacks, matches]);
  const fnOf = (event: number) => functionOf(all, nodes[event]);
  /** From the outermost call site to the expression itself. */
  const chainOf = (event: number) => {
    const chain = new Set<number>();
    for (let node = nodes[event]; node > 0 && chain.size < 20; node = all.parent[node])
      chain.add(rangeOf(all, node));
    chain.delete(NONE);
    return [...chain].reverse();
  };

  const name: Column<number> = {
    id: "name",
    heading: "Event",
    grow: 2,
    value: (event) => (fnOf(event) === NONE ? null : functionName(run, fnOf(event))),
    render: (event) =>
      fnOf(event) !== NONE && (
        <a class="quiet" href={linkTo({ ...selectingFunction(run, fnOf(event)), tab: "functions" })}>
          {functionName(run, fnOf(event))}
        </a>
      ),
  };
  const source: Column<number> = {
    id: "place",
    heading: "At",
    grow: 3,
    keepEnd: true,
    value: (event) =>
      chainOf(event)
        .map((range) => rangeName(run, range))
        .join(" → "),
    render: (event) =>
      chainOf(event).map((range, index) => (
        <span key={range}>
          {index > 0 && " → "}
          <a href={linkTo({ ...selectingRange(run, range), tab: "explore" })}>{rangeName(run, range)}</a>
        </span>
      )),
  };
  const duration: Column<number> = {
    id: "duration",
    heading: "Duration",
    unit: timed.unit,
    value: (event) => values[event] ?? null,
    share: (event) => share(values[event], timed.total),
  };
  return (
    <>
      <div class="toolbar">
        {countOf(events.length, "event")}
        <span class="muted">{capitalised(run.header.axisNote)}</span>
      </div>
      <Table
        label="Events"
        rows={events}
        columns={[
          { id: "number", heading: "#", unit: "count", width: 72, value: (event) => event + 1 },
          starts.length > 0 && {
            id: "start",
            heading: "Start",
            unit: "microseconds",
            width: 80,
            value: (event) => starts[event],
          },
          duration,
          name,
          run.ranges.file.length > 0 && source,
          ...detailColumns(run),
        ]}
        empty="No event is left."
      />
    </>
  );
}
