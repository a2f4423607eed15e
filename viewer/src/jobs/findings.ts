// The findings about the jobs that pass a filter, chosen as in src/jobs/findings.cpp.
import type { Finding } from "../shell/header";
import { formatCount } from "../ui/units";
import type { Ledger } from "./data";
import { type Filter, isUnfiltered, jobsPassing } from "./filter";
import { sumCells } from "./totals";

function countBySeries(ledger: Ledger, jobs: Iterable<number>): Map<number, number> {
  const [series, counts] = [ledger.job("series"), new Map<number, number>()];
  for (const job of jobs) counts.set(series[job], (counts.get(series[job]) ?? 0) + 1);
  return counts;
}

export function findingsUnder(ledger: Ledger, filter: Filter): Finding[] {
  if (isUnfiltered(ledger, filter)) return ledger.findings;
  const [chosen, all] = [jobsPassing(ledger, filter), ledger.ids.keys()].map((jobs) =>
    countBySeries(ledger, jobs),
  );
  const least = ledger.leastFindingShare * sumCells(ledger, filter)[0].core;
  const worst = new Map<string, Finding>();
  const ranked = ledger.seriesFindings
    .filter(({ series, weight }) => chosen.has(series) && weight >= least)
    .sort((a, b) => b.atStake - a.atStake);
  for (const { series, rule, text, name } of ranked) {
    const count = chosen.get(series) ?? 0;
    const scope =
      count === all.get(series) ? "" : ` (in all; the filter keeps ${formatCount(count)} of them)`;
    if (!worst.has(rule)) worst.set(rule, { rule, text: text + scope, name, file: null, line: null });
  }
  return [...worst.values()].slice(0, ledger.mostFindings);
}
