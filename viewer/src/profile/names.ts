// How functions, lines and ranges are named, for people and in the URL's fragment.
import { withShortHash } from "../program/kernels";
import { shortPaths } from "../ui/text";
import { type Kind, type Metric, NONE, type Run } from "./model";
import { cached } from "./queries/cached";
import type { Piece } from "./queries/heat";

export const KIND_NAMES: Record<Kind, string> = {
  ordinary: "code",
  gc: "garbage collector",
  idle: "idle",
  waiting: "waiting",
  runtime: "runtime",
  jit: "JIT compiler",
  copy: "copy",
  internal: "framework",
  unprofiled: "unprofiled",
  call_site: "call site",
};

export const functionName = (run: Run, fn: number): string =>
  withShortHash(run.header.names[fn]) || "(unnamed)";

const hasModules = cached((run: Run) => new Set(run.header.modules).size > 1);

/** Empty where it would tell nothing, since every function has the same one. A library goes by its base name. */
export const moduleName = (run: Run, fn: number): string =>
  hasModules(run) ? run.header.modules[fn].replace(/^\/.*\//, "") : "";

/** The module, unless the function's name already says it. */
export function moduleAside(run: Run, fn: number): string {
  const module = moduleName(run, fn);
  return `${run.header.names[fn]}.`.startsWith(`${module}.`) ? "" : module;
}

export const metricName = ({ label }: Metric): string => label;

const shortFileNames = cached((run: Run): string[] => shortPaths(run.header.files));

export const fileName = (run: Run, file: number): string => shortFileNames(run)[file] || "(console)";

export const lineName = (run: Run, file: number, line: number): string =>
  line > 0 ? `${fileName(run, file)}:${line}` : fileName(run, file);

/** "a.fut:3:5-9" or "a.fut:3:5-4:2", with the end excluded. */
function spanName(run: Run, file: number, [line, column, endLine, endColumn]: number[]): string {
  if (column === 0) return lineName(run, file, line);
  return `${lineName(run, file, line)}:${column}-${endLine === line ? "" : `${endLine}:`}${endColumn}`;
}

export function rangeName(run: Run, range: number): string {
  const { file, line, column, endLine, endColumn } = run.ranges;
  return spanName(run, file[range], [line[range], column[range], endLine[range], endColumn[range]]);
}

export const pieceName = (run: Run, { file, start, end }: Piece): string =>
  spanName(run, file, [start.line, start.column, end.line, end.column]);

export const sourceLine = (run: Run, file: number, line: number): string =>
  run.sources[file]?.[line - 1]?.trim().slice(0, 200) ?? "";

const functionsByName = cached((run: Run) => {
  const byName = new Map<string, number[]>();
  run.header.names.forEach((name, fn) => {
    const namesakes = byName.get(name) ?? [];
    byName.set(name, namesakes);
    namesakes.push(fn);
  });
  return byName;
});

export const functionsNamed = (run: Run, name: string): number[] => functionsByName(run).get(name) ?? [];

/** A name, followed by "#n" for the nth of its namesakes. It means the same in another run. */
export function functionId(run: Run, fn: number): string {
  const name = run.header.names[fn];
  const namesakes = functionsNamed(run, name);
  return namesakes.length > 1 || /^$|#\d+$/.test(name) ? `${name}#${namesakes.indexOf(fn) + 1}` : name;
}

export function functionWithId(run: Run, id: string): number {
  const [, name = id, nth = 1] = /^(.*)#(\d+)$/s.exec(id) ?? [];
  return functionsNamed(run, name)[Number(nth) - 1] ?? functionsNamed(run, id)[0] ?? NONE;
}
