import { linkTo } from "../../shell/link";
import { NONE, type Run } from "../model";
import { rangeName } from "../names";
import { cached } from "../queries/cached";
import { NO_SELECTION, selectingRange } from "../selection";

/** The range of each cost centre, by the name that a band gives it; NONE where namesakes differ. */
const centreRanges = cached((run: Run): Map<string, number> => {
  const ranges = new Map<string, number>();
  run.frames.range.forEach((range, frame) => {
    const fn = run.frames.function[frame];
    const name = run.header.names[fn] === "CAF" ? `${run.header.modules[fn]}.CAF` : run.header.names[fn];
    if (range !== NONE) ranges.set(name, (ranges.get(name) ?? range) === range ? range : NONE);
  });
  return ranges;
});

/**
 * GHC names a band after the stack that made it, "(303)record/main.table/main", innermost first. Each cost centre
 * leads to its source or, where the file has none, to all the bands that it has a part in.
 */
export function BandStack({ run, fn }: { run: Run; fn: number }) {
  const centres = run.header.names[fn].replace(/^\(\d+\)/, "").split(/(?<=[^/])\/(?=[^/])/);
  if (centres.length < 2) return null;
  const link = (name: string) => {
    const range = centreRanges(run).get(name) ?? NONE;
    if (range === NONE) {
      const search = name.replace(/\.\.\.$/, "");
      return (
        <a href={linkTo({ ...NO_SELECTION, tab: "memory", search })} title="Its bands">
          {name}
        </a>
      );
    }
    return (
      <a href={linkTo({ ...selectingRange(run, range), tab: "explore" })} title={rangeName(run, range)}>
        {name}
      </a>
    );
  };
  return (
    <p class="note" data-testid="band-stack">
      {centres.map((name, depth) => (
        <span key={depth}>
          {["Allocated in ", ", called by "][depth] ?? " ← "}
          {link(name)}
        </span>
      ))}
    </p>
  );
}
