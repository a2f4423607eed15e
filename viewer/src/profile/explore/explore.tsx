import "./explore.css";
import { Split } from "../../ui/split";
import type { View } from "../view";
import { Flame } from "./flame";
import { Source } from "./source";

export function Explore({ view }: { view: View }) {
  const { run, place } = view;
  if (run.ranges.file.length === 0) return <Flame view={view} />;
  if (run.metrics.every(({ adding }) => adding === "peak")) return <Source view={view} />;
  const beside = place.panes === "beside";
  return (
    <Split
      label="Size of the source"
      direction={beside ? "row" : "column"}
      initial={run.sources.some(Boolean) ? 0.5 : 0.36}
    >
      <Source key={run.index} view={view} />
      <Flame view={view} />
    </Split>
  );
}
