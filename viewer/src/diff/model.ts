// Reads what src/views/html/diff/diff_document.cpp writes. All the statistics were done there.
import type { ReportDocument } from "../shell/documents";
import type { Warning } from "../shell/header";
import { type Search, searchFor } from "../shell/search";

export const GROUPINGS = ["function", "line", "file", "module"] as const;
export type Grouping = (typeof GROUPINGS)[number];
export type Cost = "self" | "total";

export interface Change {
  old: number;
  new: number;
  /** Null if the noise is unknown. */
  significant: boolean | null;
}

export type Total = Change & { margin: number | null };

export interface Dataset {
  name: string;
  old: number | null;
  new: number | null;
  significant: boolean | null;
  margin: number | null;
  old_runs: number;
  new_runs: number;
  status: string;
}

type Subject = [label: string, oldLabel: string, module: string, file: string, line: number];

export interface Outline extends Record<Grouping, Subject[]> {
  metric: { name: string; unit: string };
  runs: { old: number; new: number };
  /** What people call the metric. */
  heading: string;
  total: Total;
  wall_time: Total | null;
  cpu_time: Total | null;
  datasets: Dataset[];
  sentences: { text: string; tone: "neutral" | "good" | "bad" }[];
  /** The view that the command asked for. */
  opening_tab: string;
  opening_cost: Cost;
  notes: string[];
  warnings: Warning[];
}

export interface Row extends Record<Cost, Change> {
  subject: number;
  name: string;
  oldName: string;
  module: string;
  source: string;
  estimated: boolean;
}

export function changesIn(document: ReportDocument, name: string): (index: number) => Change {
  const [old, now, significant] = ["old", "new", "significant"].map((part) =>
    document.numbers(`${name}.${part}`),
  );
  return (index) => ({
    old: old[index],
    new: now[index],
    significant: significant[index] < 0 ? null : significant[index] === 1,
  });
}

export const hasRows = (document: ReportDocument, grouping: Grouping): boolean =>
  document.numbers(`${grouping}.subject`).length > 0;

export function rowsIn(document: ReportDocument, grouping: Grouping): Row[] {
  const subjects = document.json<Outline>()[grouping];
  const [self, total] = [changesIn(document, `${grouping}.self`), changesIn(document, `${grouping}.total`)];
  const estimated = document.numbers(`${grouping}.estimated`);
  return Array.from(document.numbers(`${grouping}.subject`), (subject, index) => {
    const [name, oldName, module, file, line] = subjects[subject];
    const source = file && line ? `${file}:${line}` : file;
    return {
      subject,
      name,
      oldName,
      module,
      source,
      estimated: estimated[index] === 1,
      self: self(index),
      total: total(index),
    };
  });
}

/** The texts of a subject that a search looks in. */
const textsOf = ([label, oldLabel, module, file, line]: Subject): string[] =>
  [label, oldLabel, module, file && line ? `${file}:${line}` : file].filter((text) => text !== "");

/** For each subject, whether the search finds it; and the search itself, for what may be wrong with it. */
export function searchSubjects(subjects: readonly Subject[], typed: string): Search & { found: boolean[] } {
  const texts = typed ? subjects.map(textsOf) : [];
  const search = searchFor(typed, texts.flat());
  return { ...search, found: subjects.map((_, index) => !typed || texts[index].some(search.finds)) };
}
