import { type Figure, Figures } from "../ui/tooltip";
import { capitalised, countOf, estimateMark, formatCount, formatQuantity } from "../ui/units";
import { metricName } from "./names";
import type { View } from "./view";

const isScalar = (value: unknown) => ["string", "number", "boolean"].includes(typeof value);

/** The keys whose figure has a unit, with what to call each. */
const MEASURED = new Map([
  ["interval", ["Interval", "microseconds"]],
  ["total_time", ["Total time", "seconds"]],
  ["allocation", ["Allocation", "bytes"]],
  ["wall_seconds", ["Wall time", "seconds"]],
  ["cpu_seconds", ["CPU time", "seconds"]],
  ["peak_memory_bytes", ["Peak memory", "bytes"]],
]);

function wordText(word: unknown): string {
  if (typeof word === "boolean") return word ? "yes" : "no";
  return typeof word === "number" && Number.isInteger(word) && word > 99_999
    ? formatCount(word)
    : String(word);
}

/** The members that fit on a line. */
function figuresOf(members: Record<string, unknown>): Figure[] {
  return Object.entries(members).flatMap(([key, value]): Figure[] => {
    const measured = MEASURED.get(key);
    if (measured && typeof value === "number") return [[measured[0], formatQuantity(value, measured[1])]];
    const words = Array.isArray(value) ? value : [value];
    if (words.length === 0 || !words.every(isScalar)) return [];
    const label = capitalised(key.replaceAll("_", " ")).replace(/^Gc /, "GC ");
    return [[label, words.map(wordText).join(" ")]];
  });
}

/** Where the profile came from, and what is in the report. */
export function About({ name, view: { data, run } }: { name: string; view: View }) {
  const { files, info, howToGetLines } = run.header;
  const absent = (file: number) =>
    data.sourcesWithheld ? "left out by --no-source" : run.header.absences[file];
  const sections: Record<string, Figure[]> = {
    Input: figuresOf({ file: name, format: data.format, run: run.header.name || null }),
    Header: figuresOf(info),
    Recording: figuresOf(data.recording),
    Totals: run.metrics.map((metric) => [
      capitalised(metricName(metric)),
      estimateMark(metric.total, metric.accuracy === "estimated") + formatQuantity(metric.total, metric.unit),
    ]),
    Sources: files.map((path, file) => {
      const lines = run.sources[file];
      return [
        path || "(console)",
        lines ? `embedded, ${countOf(lines.length, "line")}` : <span class="muted">{absent(file)}</span>,
      ];
    }),
  };
  if (files.length === 0 && howToGetLines) sections.Sources = [["None", capitalised(howToGetLines)]];
  return (
    <div class="scroll sheet" tabIndex={0}>
      {Object.entries(sections)
        .filter(([, rows]) => rows.length > 0)
        .map(([title, rows]) => (
          <section key={title}>
            <h2>{title}</h2>
            <Figures rows={rows} />
          </section>
        ))}
    </div>
  );
}
