// Reads what src/views/html/jobs/jobs_document.cpp writes.
import type { ReportDocument } from "../shell/documents";
import type { Finding, Warning } from "../shell/header";
import { formatTick } from "../ui/ticks";

/** An empty name is unknown; null stands for all those that were pooled to keep the page small. */
type Names = (string | null)[];

type Period = "hour" | "day" | "week" | "month" | "quarter" | "year";

/** It is about the jobs whose figure `series` is the same. `atStake` and `weight` are core-seconds. */
export interface SeriesFinding extends Pick<Finding, "rule" | "text" | "name"> {
  series: number;
  atStake: number;
  weight: number;
}

interface Shape {
  jobs: number;
  knowsCores: boolean;
  knowsWaste: boolean;
  waitMedian: number | null;
  waitP95: number | null;
  knowsCost: boolean;
  /** Whether billing units say something that core-hours do not. */
  isWeighted: boolean;
  currency: string;
  gramsPerKwh: number | null;
  capacity: number | null;
  /** The filter that the page was written with, in words; empty if it holds all the jobs of its logs. */
  writtenWith: string;
  /** The zone of all its times, such as "CET/CEST". */
  zone: string;
  /** When the first period starts, in Unix seconds. */
  firstInstant: number;
  findings: Finding[];
  seriesFindings: SeriesFinding[];
  mostFindings: number;
  leastFindingShare: number;
  warnings: Warning[];
  period: Period;
  "outline.period"?: Period;
  /** Whether the cells are divided by wait, so that one can filter by it. */
  byWait: boolean;
  waitBandEnds: number[];
  users: Names;
  accounts: Names;
  queues: Names;
  outcomes: string[];
  names: string[];
  /** What an outcome alone would hide, such as "SIGSEGV". The figure `remark` is an index here. */
  remarks: string[];
  /** How a run and its failed steps ended, a line each. The figure `ending` is an index here. */
  endings: string[];
  /** What `spent jobs --advise` prints, by the figure `advice`. Null if the page was anonymised. */
  advice: string[] | null;
  fewestRuns: number;
  /** Of the listed jobs, which are the costliest, in that order. */
  ids: string[];
  /** Those in the report that were priced. The figure `profile` + document is 1 for each of their jobs. */
  profiles: { document: number; name: string }[];
}

export const OWNERS = ["user", "account", "queue"] as const;
export const DIMENSIONS = [...OWNERS, "outcome", "wait"] as const;
export type Owner = (typeof OWNERS)[number];
export type Dimension = (typeof DIMENSIONS)[number];

/** For each cell or job, its index in each dimension; -1 is unknown. */
export type Keys = Record<Dimension | "period", Int32Array>;

export interface Timeline {
  period: Period;
  /** As the cluster's clocks showed it, in seconds since 1970. */
  periodStart: Float64Array;
  periodSeconds: Float64Array;
}

/** Core-seconds of all jobs together, in shorter periods than the cells had room for. */
export interface Outline extends Timeline {
  /** A measure, or one of the largest owners, such as "user3"; empty for any other. */
  series(name: string): Float64Array;
}

export interface Ledger extends Shape, Timeline {
  labels: Record<Dimension, string[]>;
  outline?: Outline;
  cells: Keys;
  listed: Keys;
  /** Set when the cells hold only these of the listed jobs. */
  picked?: ReadonlySet<number>;
  cell(measure: string): Float64Array;
  job(figure: string): Float64Array;
}

export const POOLED = "(smaller ones)";
const labelsOf = (names: Names) => names.map((name) => (name === null ? POOLED : name || "(unknown)"));

function waitLabels(ends: number[]): string[] {
  const words = ends.map((end) =>
    formatTick(end, "seconds").replace("60 s", "1 min").replace("60 min", "1 h"),
  );
  const bands = words.map((end, band) => (band === 0 ? `under ${end}` : `${words[band - 1]} to ${end}`));
  return [...bands, `${words.at(-1)} or more`];
}

export function readLedger(document: ReportDocument): Ledger {
  const shape = document.json<Shape>();
  const keys = (prefix: string) =>
    Object.fromEntries(
      [...DIMENSIONS, "period"].map((name) => [name, document.indexes(prefix + name)]),
    ) as Keys;
  return {
    ...shape,
    labels: {
      user: labelsOf(shape.users),
      account: labelsOf(shape.accounts),
      queue: labelsOf(shape.queues),
      outcome: shape.outcomes.map((outcome) => outcome.replaceAll("_", " ")),
      wait: waitLabels(shape.waitBandEnds),
    },
    periodStart: document.numbers("periodStart"),
    periodSeconds: document.numbers("periodSeconds"),
    outline: shape["outline.period"] && {
      period: shape["outline.period"],
      periodStart: document.numbers("outline.periodStart"),
      periodSeconds: document.numbers("outline.periodSeconds"),
      series: (name) => document.numbers(`outline.${name}`),
    },
    cells: keys("cell."),
    listed: keys("job."),
    cell: (measure) => document.numbers(`cell.${measure}`),
    job: (figure) => document.numbers(`job.${figure}`),
  };
}

/** "2026-03-01 14:00", or its first `length` characters. */
export const clockText = (seconds: number, length = 16): string =>
  new Date(seconds * 1000).toISOString().slice(0, length).replace("T", " ");

export const DAY = 86400;

/** The start of the period, or the end of the last. */
export const boundary = ({ periodStart, periodSeconds }: Timeline, index: number): number =>
  periodStart[index] ?? periodStart[index - 1] + periodSeconds[index - 1];

export function periodAt({ periodStart }: Timeline, time: number): number {
  const after = periodStart.findIndex((start) => start > time);
  return Math.max((after < 0 ? periodStart.length : after) - 1, 0);
}

/** From the start of one period to the end of another. Dates alone stand for all that the logs have of them. */
export function periodsText(timeline: Timeline, first: number, last: number): string {
  const [start, end] = [boundary(timeline, first), boundary(timeline, last + 1)];
  const cutsDay =
    (first > 0 && start % DAY !== 0) || (last < timeline.periodStart.length - 1 && end % DAY !== 0);
  if (cutsDay) {
    const sameDay = clockText(start, 10) === clockText(end, 10);
    return `${clockText(start)} to ${clockText(end).slice(sameDay ? 11 : 0)}`;
  }
  const [from, to] = [clockText(start, 10), clockText(end - 1, 10)];
  return from === to ? from : `${from} to ${to}`;
}
