import type { Theme } from "../shell/theme";
import { hashOf } from "../ui/text";
import { type Kind, NONE, type Run } from "./model";
import { moduleName } from "./names";
import { groupCosts } from "./queries/aggregate";
import { cached } from "./queries/cached";
import { allStacks } from "./queries/stacks";

type Tint = readonly [hue: number, chroma: number];

/** Warm and green hues are the program's own, by module or file; cool and grey ones are its overheads. */
const ORIGIN_HUES = [62, 100, 30, 140, 80, 175, 5, 120];
const WITHOUT_ORIGIN: Tint = [80, 0.022];
const KIND_TINTS: Record<Exclude<Kind, "ordinary">, Tint> = {
  gc: [262, 0.075],
  jit: [310, 0.07],
  copy: [220, 0.075],
  idle: [250, 0.004],
  waiting: [285, 0.035],
  runtime: [250, 0.02],
  internal: [200, 0.02],
  unprofiled: [95, 0.02],
  call_site: [80, 0.035],
};

/** Frames are light in both themes, since dark yellows and oranges are all brown. */
export const FRAME_INK = "#17191d";

function colour([hue, chroma]: Tint, theme: Theme, shade = 0): string {
  return theme === "dark"
    ? `oklch(${0.72 + shade} ${chroma} ${hue})`
    : `oklch(${0.865 + shade} ${chroma} ${hue})`;
}

export const kindColour = (kind: Exclude<Kind, "ordinary">, theme: Theme): string =>
  colour(KIND_TINTS[kind], theme);

/** For the rows that stand for a line or a thread. */
export const plainColour = (theme: Theme): string => (theme === "dark" ? "#292c33" : "#f1f0ec");

/** For each function, the rank by cost of its module or else its file; NONE if it has neither. */
const origins = cached((run: Run): Int32Array => {
  const files = run.functions.file.slice();
  run.frames.function.forEach((fn, frame) => {
    if (files[fn] === NONE) files[fn] = run.ranges.file[run.frames.range[frame]] ?? NONE;
  });
  const originOf = (fn: number) =>
    run.header.kinds[fn] === "ordinary" ? moduleName(run, fn) || files[fn] : NONE;
  const costs = new Map<string | number, number>();
  groupCosts(allStacks(run), run.metrics[run.header.defaultMetric], "function").self.forEach((self, fn) => {
    costs.set(originOf(fn), (costs.get(originOf(fn)) ?? 0) + self);
  });
  costs.delete(NONE);
  const ranks = new Map([...costs].sort((a, b) => b[1] - a[1]).map(([origin], rank) => [origin, rank]));
  return files.map((_, fn) => ranks.get(originOf(fn)) ?? NONE);
});

/** Gives a function's colour. Neighbours of one origin differ a little, by name. */
export const functionColours = cached((run: Run, theme: Theme): ((fn: number) => string) => {
  const origin = origins(run);
  const anyOrigin = origin.some((number) => number !== NONE);
  const choose = (fn: number) => {
    const [kind, mix] = [run.header.kinds[fn], hashOf(run.header.names[fn])];
    if (kind !== "ordinary") return kindColour(kind, theme);
    const shade = ((mix % 5) - 2) * 0.011;
    if (!anyOrigin) return colour([40 + (mix % 59), 0.09], theme, shade);
    return colour(
      origin[fn] === NONE ? WITHOUT_ORIGIN : [ORIGIN_HUES[origin[fn] % ORIGIN_HUES.length], 0.09],
      theme,
      shade,
    );
  };
  const chosen: string[] = new Array(origin.length);
  return (fn) => {
    chosen[fn] ??= choose(fn);
    return chosen[fn];
  };
});

/** Green through yellow to red, for a fraction from 0 to 1, pale or deep enough to read code on. */
export function heatColour(fraction: number, theme: Theme): string {
  const heat = Math.max(0, Math.min(1, fraction));
  const hue = heat < 0.5 ? 145 - 90 * heat : 100 - 150 * (heat - 0.5);
  const lightness = theme === "dark" ? 0.31 + 0.1 * Math.min(1, 2 * heat) : 0.955 - 0.15 * heat ** 2;
  return `oklch(${lightness} ${0.05 + 0.06 * Math.min(1, 2 * heat)} ${hue})`;
}
