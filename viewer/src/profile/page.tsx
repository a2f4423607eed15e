import "./profile.css";
import type { ComponentChildren } from "preact";
import { FLAME_SHORTCUTS } from "../flame/flame_graph";
import { BillSheet, billFinding } from "../pricing/bill";
import { withShortHash } from "../program/kernels";
import type { PageProps } from "../shell/documents";
import { type Finding, Header } from "../shell/header";
import type { Shortcuts } from "../shell/help";
import { useKeys } from "../shell/keys";
import { go, linkTo } from "../shell/link";
import { SearchField, Select } from "../ui/controls";
import { Split } from "../ui/split";
import { Tabs } from "../ui/tabs";
import { About } from "./about";
import { Crumbs } from "./crumbs";
import { Details } from "./details/details";
import { Events } from "./events";
import { Explore } from "./explore/explore";
import { factsOf, warningsOf } from "./facts";
import { Functions } from "./functions";
import { isBand } from "./memory/bands";
import { Censuses } from "./memory/censuses";
import { HeapLevels, inBytes } from "./memory/heap_levels";
import { NONE } from "./model";
import { functionsNamed, metricName } from "./names";
import { groupCosts } from "./queries/aggregate";
import { Runs } from "./runs/runs";
import { deselecting, NO_SELECTION, selectingFunction } from "./selection";
import { addTerm, type FilterName, functionTerm } from "./terms";
import { hasTimeline, TIMELINE_SHORTCUTS, Timeline } from "./timeline/timeline";
import { TrackCrumbs, Tracks } from "./tracks";
import { Tree } from "./tree";
import { useView, type View } from "./view";

const SHORTCUTS: Shortcuts = {
  Profile: [
    ["/", "Search: text, FILE:LINE or /regex/"],
    ["f", "Focus on the selected function"],
    ["i", "Ignore the stacks that have it"],
    ["h", "Hide its frames"],
    ["m", "Next metric"],
    ["Esc", "Select nothing"],
  ],
  "Flame graph": FLAME_SHORTCUTS,
  Timeline: TIMELINE_SHORTCUTS,
};

export function ProfilePage({ document }: PageProps) {
  const view = useView(document);
  const { data, run, link, stacks, metric, selection } = view;
  const filterBy = (filter: FilterName) => () =>
    selection.fn !== NONE && addTerm(link, filter, functionTerm(run, selection.fn));
  useKeys({
    f: filterBy("focus"),
    i: filterBy("ignore"),
    h: filterBy("hide"),
    m: () =>
      go({ metric: stacks.metrics[(stacks.metrics.indexOf(metric) + 1) % stacks.metrics.length].name }),
    Escape: () => go(deselecting(link)),
  });

  const withDetails = (main: ComponentChildren, shown = view) => (
    <Split label="Width of the details" direction="row" initial={1 - Math.min(0.32, 340 / innerWidth)}>
      {main}
      <Details view={shown} />
    </Split>
  );
  const benchmarked = run.has("runTimes") || run.header.failure !== null;
  const censused = run.has("census.time") && !stacks.tracks;
  const measured = run.frames.function.length > 0;
  // The bands of a census are no stacks, so there is nothing to explore unless something else was measured.
  const stacked = measured && run.metrics.some(({ adding }) => adding !== "peak");
  const memory = censused ? (
    <Censuses view={view} />
  ) : (
    run.has("sample.heap") && withDetails(<HeapLevels view={inBytes(view)} />, inBytes(view))
  );
  const bill = data.bills[run.index] ?? null;
  const findings = run.header.findings.map((finding) => ({ ...finding, text: withShortHash(finding.text) }));
  const verdict = run.header.held?.verdict;
  if (verdict) findings.unshift({ rule: "verdict", text: verdict, file: null, line: null, name: null });
  const explore = { id: "explore", label: "Explore", render: () => withDetails(<Explore view={view} />) };
  return (
    <>
      <Header
        facts={factsOf(view)}
        findings={bill ? [billFinding(bill), ...findings] : findings}
        findingLink={(finding) => findingLink(view, finding)}
        warnings={warningsOf(view)}
        shortcuts={SHORTCUTS}
      >
        {data.runs.length > 1 && (
          <Select
            label="Run"
            value={String(run.index)}
            options={data.runs.map(({ name, failure }, index) => [
              String(index),
              failure === null ? name : `${name} (failed)`,
            ])}
            onChange={(index) => go({ run: index, from: undefined, to: undefined, tracks: undefined })}
          />
        )}
        {stacks.metrics.length > 1 && (
          <Select
            label="Metric"
            value={metric.name}
            options={stacks.metrics.map((one) => [one.name, metricName(one)])}
            onChange={(name) => go({ metric: name })}
          />
        )}
        <SearchField label="Search" name="search" />
      </Header>
      <Tabs
        tabs={[
          stacked && explore,
          !stacked && memory !== false && { id: "memory", label: "Memory", render: () => memory },
          measured && {
            id: "functions",
            label: "Functions",
            render: () => withDetails(<Functions view={view} />),
          },
          stacked && { id: "tree", label: "Tree", render: () => withDetails(<Tree view={view} />) },
          hasTimeline(run) && {
            id: "timeline",
            label: "Timeline",
            render: () => withDetails(<Timeline view={view} />),
          },
          stacked && memory !== false && { id: "memory", label: "Memory", render: () => memory },
          !stacked && run.ranges.file.length > 0 && { ...explore, label: "Source" },
          measured &&
            run.header.holdsEvents && { id: "events", label: "Events", render: () => <Events view={view} /> },
          run.header.tracks.length > 1 && {
            id: "tracks",
            label: "Tracks",
            render: () => <Tracks view={view} />,
          },
          (benchmarked || data.runs.length > 1) && {
            id: "runs",
            label: "Runs",
            render: () => <Runs document={document} view={view} />,
          },
          bill !== null && {
            id: "bill",
            label: "Bill",
            render: () => (
              <BillSheet bill={bill} document={document.index} linkOf={(at) => findingLink(view, at)} />
            ),
          },
          { id: "about", label: "About", render: () => <About name={document.name} view={view} /> },
        ]}
      >
        <TrackCrumbs view={view} />
        <Crumbs view={view} />
      </Tabs>
    </>
  );
}

function findingLink({ run, stacks, metric }: View, { rule, name, file, line }: Finding): string | undefined {
  if (rule === "verdict") return linkTo({ tab: "timeline" });
  const { total } = groupCosts(stacks, metric, "function");
  const [fn] = name === null ? [] : [...functionsNamed(run, name)].sort((a, b) => total[b] - total[a]);
  if (fn === undefined && file === null) return undefined;
  const selected = fn === undefined ? NO_SELECTION : selectingFunction(run, fn);
  const banded = fn !== undefined && isBand(run, fn);
  return linkTo({
    ...selected,
    file: file ?? undefined,
    line: line ?? undefined,
    tab: banded ? "memory" : "explore",
  });
}
