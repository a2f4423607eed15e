import { useMemo } from "preact/hooks";
import { operationsOf } from "../program/kernels";
import { type Changes, go } from "../shell/link";
import type { Column, Columns } from "../ui/columns";
import { Segments } from "../ui/controls";
import { Table } from "../ui/table";
import { capitalised, countOf, secondsIn, share } from "../ui/units";
import { FunctionLabel } from "./labels";
import { type Metric, NONE, type Run } from "./model";
import { functionName, lineName, metricName, sourceLine } from "./names";
import {
  type EventStatistics,
  eventStatistics,
  type Grouping,
  groupCosts,
  groupFrames,
  type Key,
  topGroups,
} from "./queries/aggregate";
import { callersWithRange } from "./queries/callers";
import type { Stacks } from "./queries/stacks";
import { NO_SELECTION, selectingFunction, selectingSource } from "./selection";
import { barOf, companions, isPrice, type View, widthOf } from "./view";

function groupings(run: Run): Grouping[] {
  const further = (["line", "file", "module"] as const).filter(
    (one) => groupFrames(run, one).keys.length > 0,
  );
  return ["function", ...further];
}

export function Functions({ view }: { view: View }) {
  const choices = groupings(view.run);
  const grouping = choices.find((one) => one === view.link.by) ?? "function";
  return (
    <>
      <div class="toolbar">
        <Segments
          label="Group by"
          value={grouping}
          options={choices.map((one) => [one, `By ${one}`])}
          onChange={(by) => go({ by })}
        />
        <span class="muted">{countOf(topGroups(view.stacks, view.metric, grouping).length, grouping)}</span>
      </div>
      <GroupTable view={view} grouping={grouping} />
    </>
  );
}

function selectingGroup(run: Run, { fn, module, file, line }: Key): Changes {
  if (fn !== NONE) return selectingFunction(run, fn);
  return module ? { ...NO_SELECTION, module } : selectingSource(run, file, line);
}

function isSelected({ selection }: View, { fn, module, file, line }: Key): boolean {
  if (fn !== NONE) return fn === selection.fn;
  return module
    ? module === selection.module
    : file === selection.file && (line === 0 || line === selection.line);
}

/** Code without source, such as a built-in function, is found at the line that called it. */
function groupsFound(stacks: Stacks, grouping: Grouping, matches: Uint8Array): Set<number> {
  const { ofFrame } = groupFrames(stacks.run, grouping);
  const found = new Set(ofFrame.filter((_, frame) => matches[frame]));
  if (grouping !== "line" && grouping !== "file") return found;
  callersWithRange(stacks).forEach((caller, node) => {
    const frame = stacks.frame[node];
    if (caller > 0 && matches[frame] && ofFrame[frame] === NONE) found.add(ofFrame[stacks.frame[caller]]);
  });
  return found;
}

export function GroupTable({ view, grouping }: { view: View; grouping: Grouping }) {
  const { run, stacks, metric, matches } = view;
  const { keys } = groupFrames(run, grouping);
  const rows = useMemo(() => {
    const found = matches && groupsFound(stacks, grouping, matches);
    return topGroups(stacks, metric, grouping).filter((group) => !found || found.has(group));
  }, [stacks, metric, grouping, matches]);
  return (
    <Table
      key={grouping}
      label={`${capitalised(grouping)}s`}
      rows={rows}
      columns={[
        ...nameColumns(run, grouping),
        ...costColumns(view, grouping),
        ...eventColumns(view, grouping),
        definitionColumn(run, grouping),
      ]}
      sort={{ id: "self", descending: true }}
      selected={(group) => isSelected(view, keys[group])}
      onSelect={(group) => go(selectingGroup(run, keys[group]))}
      empty={matches ? `No ${grouping} matches the search.` : `Nothing here has any ${metricName(metric)}.`}
    />
  );
}

function nameColumns(run: Run, grouping: Grouping): Columns<number> {
  const { keys } = groupFrames(run, grouping);
  const column = { id: "name", heading: capitalised(grouping), grow: 2 };
  if (grouping === "function") {
    return [
      {
        ...column,
        value: (fn) => functionName(run, fn),
        render: (fn) => <FunctionLabel run={run} fn={fn} />,
      },
      operationColumn(run),
    ];
  }
  if (grouping === "module") return [{ ...column, value: (group) => keys[group].module }];
  if (grouping === "file")
    return [{ ...column, keepEnd: true, value: (group) => run.header.files[keys[group].file] }];
  const name = (group: number) => lineName(run, keys[group].file, keys[group].line);
  const render = (group: number) => (
    <>
      {name(group)}
      <code class="aside">{sourceLine(run, keys[group].file, keys[group].line)}</code>
    </>
  );
  return [{ ...column, value: name, render }];
}

/** For the kernels of an array program that is in the same report. */
function operationColumn({ header: { names } }: Run): Column<number> | false {
  const value = (fn: number) =>
    operationsOf(names[fn])
      .map(({ title }) => title)
      .join(", ");
  const render = (fn: number) =>
    operationsOf(names[fn]).map(({ title, href }, index) => (
      <span key={href}>
        {index > 0 && ", "}
        <a href={href}>{title}</a>
      </span>
    ));
  return (
    names.some((name) => operationsOf(name).length > 0) && {
      id: "operation",
      heading: "Runs for",
      grow: 1.5,
      value,
      render,
    }
  );
}

function definitionColumn(run: Run, grouping: Grouping): Column<number> | false {
  const { file, line } = run.functions;
  const value = (fn: number) => (file[fn] === NONE ? null : lineName(run, file[fn], line[fn]));
  return (
    grouping === "function" &&
    file.some((one) => one !== NONE) && {
      id: "defined",
      heading: "Defined at",
      value,
      keepEnd: true,
      optional: true,
    }
  );
}

function costColumns(view: View, grouping: Grouping): Columns<number> {
  const { stacks, metric, total } = view;
  const column = (of: Metric, part: "self" | "total"): Column<number> => {
    const costs = groupCosts(stacks, of, grouping);
    const value = (group: number) => costs[part][group];
    const estimated = (group: number) => costs.estimated(group, part);
    const common = { unit: of.unit, value, estimated, width: widthOf(of, of === metric) };
    if (of !== metric) {
      const heading = capitalised(metricName(of));
      return {
        ...common,
        id: `metric:${of.name}`,
        heading,
        title: `${heading} of its own, without its callees'`,
        optional: !isPrice(of),
      };
    }
    const title = part === "self" ? "Without its callees" : "With its callees; recursion counts once";
    return {
      ...common,
      id: part,
      heading: capitalised(part),
      title,
      share: (group) => share(value(group), total),
      bar: barOf(of),
    };
  };
  const counts = stacks.metrics.filter((other) => other.adding === "self_only" && other !== metric);
  return [
    column(metric, "self"),
    metric.adding === "sum" && column(metric, "total"),
    ...[...companions(view), ...counts].map((other) => column(other, "self")),
  ];
}

function eventColumns({ stacks, metric }: View, grouping: Grouping): Columns<number> {
  const statistics = secondsIn(metric.unit) ? eventStatistics(stacks, metric, grouping) : undefined;
  if (!statistics?.size) return [];
  const column = (
    heading: string,
    unit: string,
    of: (events: EventStatistics) => number,
  ): Column<number> => ({
    id: heading.toLowerCase(),
    heading,
    unit,
    width: 76,
    optional: true,
    value(group) {
      const events = statistics.get(group);
      return events ? of(events) : null;
    },
  });
  return [
    column("Events", "count", ({ count }) => count),
    column("Mean", metric.unit, ({ sum, count }) => sum / count),
    column("Min", metric.unit, ({ minimum }) => minimum),
    column("Max", metric.unit, ({ maximum }) => maximum),
  ];
}
