import "./explore.css";
import { ROW } from "../../flame/metrics";
import { clamp } from "../../ui/size";
import { Split } from "../../ui/split";
import { allStacks, maxDepth } from "../queries/stacks";
import type { View } from "../view";
import { Flame } from "./flame";
import { Source } from "./source";

export function Explore({ view }: { view: View }) {
  const { run, link } = view;
  if (run.ranges.file.length === 0) return <Flame view={view} />;
  if (run.metrics.every(({ adding }) => adding === "peak")) return <Source view={view} />;
  const beside = link.panes === "beside";
  // A shallow graph leaves its room to the source.
  const flameShare = ((maxDepth(allStacks(run)) + 6) * ROW) / (0.8 * innerHeight);
  return (
    <Split
      label="Size of the source"
      direction={beside ? "row" : "column"}
      initial={run.sources.some(Boolean) ? clamp(1 - flameShare, 0.5, beside ? 0.5 : 0.68) : 0.36}
    >
      <Source key={run.index} view={view} />
      <Flame view={view} />
    </Split>
  );
}
