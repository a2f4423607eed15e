// A profile as src/views/html/profile writes it. Ids are indexes into columns, and NONE is no id.
import type { Bill } from "../pricing/bill";
import type { ReportDocument } from "../shell/documents";
import type { Finding, Warning } from "../shell/header";
import { secondsIn } from "../ui/units";

export const NONE = -1;

export type Kind =
  | "ordinary"
  | "gc"
  | "idle"
  | "waiting"
  | "runtime"
  | "jit"
  | "copy"
  | "internal"
  | "unprofiled"
  | "call_site";
export type Role =
  "other" | "cpu_time" | "wall_time" | "time" | "samples" | "work" | "allocation" | "live_memory" | "count";
export type Scalar = string | number | boolean | null;
type Pairs = [id: number, value: number][];

export interface MetricHeader {
  name: string;
  label: string;
  role: Role;
  unit: string;
  total: number;
  adding: "sum" | "self_only" | "peak";
  accuracy: "exact" | "rounded" | "tree_estimated" | "estimated";
  /** Its column of samples leaves out each rise (1) or fall (-1) of the heap. */
  followsHeap?: 1 | -1;
  /** Figures that the file states and its tree cannot give. */
  stated: {
    frameSelves: Pairs;
    trackTotals: number[];
    functionTotals: Pairs;
    lineTotals: Pairs;
    arcs: [caller: number, callee: number, value: number][];
  };
}

export interface Metric extends MetricHeader {
  index: number;
}

/** Whether it is time by any clock, in a unit of time. */
export const isTime = ({ role, unit }: MetricHeader): boolean =>
  ["cpu_time", "wall_time", "time"].includes(role) && Boolean(secondsIn(unit));

/** A thread, capability or process. Hosts are numbered from 1, since a page does not name them. */
export interface Track {
  name: string;
  host: number | null;
  rank: number | null;
  process: number | null;
}

/** A recording's "held", as its summary's JSON has it. */
export interface Held {
  cores: number;
  cores_stated: boolean;
  wall_seconds: number;
  core_seconds: number;
  parts: Record<string, number>;
  verdict: string | null;
}

/** A level over time. Its readings are the columns "counter.INDEX.time" and "counter.INDEX.value". */
export interface CounterHeader {
  name: string;
  unit: string;
  level: string;
  limit: number | null;
}

export interface RunHeader {
  name: string;
  info: Record<string, unknown>;
  findings: Finding[];
  warnings: string[];
  files: string[];
  /** By file: why its source was not embedded, as a sentence without a full stop; else empty. */
  absences: string[];
  /** These three are by function. */
  names: string[];
  modules: string[];
  kinds: Kind[];
  metrics: MetricHeader[];
  defaultMetric: number;
  linesIncludeUnplacedCallees: boolean;
  howToGetLines: string;
  holdsEvents: boolean;
  axisNote: string;
  details: Record<string, Scalar | Scalar[]>[];
  /** Empty if the file does not tell any apart. */
  tracks: Track[];
  markers: { time: number; text: string; track: number }[];
  counters: CounterHeader[];
  markersLeftOut: number;
  countersLeftOut: number;
  /** How many samples there were, if they were joined into fewer, each with one of their stacks. */
  thinnedFrom: number | null;
  held: Held | null;
  profiledTime: number | null;
  peakMemory: [space: string, bytes: number][];
  log: string;
  failure: string | null;
}

export interface ProfileData {
  format: string;
  warnings: Warning[];
  recording: Record<string, unknown>;
  /** The command line's filters, which were applied before the page was written. */
  filter: Record<"focus" | "ignore" | "hide" | "track", string>;
  firstRun: number;
  firstMetric: string;
  sourcesWithheld: boolean;
  sources: { name: string; lines: string[] }[];
  runs: RunHeader[];
  /** By run; empty unless the profile was priced. */
  bills: (Bill | null)[];
}

/** A whole line has column 0. Offsets say where the columns fall in the line's string. */
type RangeColumn = "file" | "line" | "column" | "offset" | "endLine" | "endColumn" | "endOffset";

export class Run {
  readonly header: RunHeader;
  readonly metrics: Metric[];
  /** `library` is 0 for the user's own code, and 1 for a library's or the runtime's. */
  readonly functions: Record<"file" | "line" | "library", Int32Array>;
  readonly files: Record<"library", Int32Array>;
  readonly frames: Record<"function" | "range" | "internal", Int32Array>;
  readonly ranges: Record<RangeColumn, Int32Array>;
  /** The lines of each file, where its source is embedded. */
  readonly sources: (string[] | undefined)[];

  constructor(
    private readonly document: ReportDocument,
    readonly index: number,
  ) {
    const { runs, sources } = document.json<ProfileData>();
    this.header = runs[index];
    this.metrics = this.header.metrics.map((metric, index) => ({ ...metric, index }));
    this.functions = this.table("function", ["file", "line", "library"]);
    this.files = this.table("file", ["library"]);
    this.frames = this.table("frame", ["function", "range", "internal"]);
    this.ranges = this.table("range", [
      "file",
      "line",
      "column",
      "offset",
      "endLine",
      "endColumn",
      "endOffset",
    ]);
    const byName = new Map(sources.map(({ name, lines }) => [name, lines]));
    this.sources = this.header.files.map((name) => byName.get(name));
  }

  has(column: string): boolean {
    return this.document.has(`${this.index}/${column}`);
  }

  numbers(column: string): Float64Array {
    return this.document.numbers(`${this.index}/${column}`);
  }

  indexes(column: string): Int32Array {
    return this.document.indexes(`${this.index}/${column}`);
  }

  private table<Name extends string>(table: string, names: Name[]): Record<Name, Int32Array> {
    const columns = names.map((name) => [name, this.indexes(`${table}.${name}`)]);
    return Object.fromEntries(columns);
  }
}
