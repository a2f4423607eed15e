import { useMemo } from "preact/hooks";
import { go } from "../shell/link";
import { Crumb } from "../ui/controls";
import { capitalised, countOf, formatQuantity, formatShare } from "../ui/units";
import { costThrough, topGroups } from "./queries/aggregate";
import { addTerm, FILTERS, type FilterName, removeTerm, termName, termsOf } from "./terms";
import type { View } from "./view";

const MEANINGS: Record<FilterName, string> = {
  focus: "Keep only the stacks that have it",
  ignore: "Drop the stacks that have it",
  hide: "Take its frames out; their own cost goes to the caller",
};

export function FilterButtons({ view, term }: { view: View; term: string }) {
  return (
    <div class="filter-buttons">
      {FILTERS.map((filter) => (
        <button
          type="button"
          key={filter}
          title={MEANINGS[filter]}
          onClick={() => addTerm(view.link, filter, term)}
        >
          {capitalised(filter)}
        </button>
      ))}
    </div>
  );
}

/** Everything that narrows or reshapes what is shown, each with the way to undo it. */
export function Crumbs({ view }: { view: View }) {
  const { data, link, run, stacks, matches } = view;
  const time = (value: number) => formatQuantity(value, "microseconds");
  return (
    <>
      {FILTERS.filter((filter) => data.filter[filter]).map((filter) => (
        <span key={filter} class="badge" title="The report was written with this filter">
          --{filter} {data.filter[filter]}
        </span>
      ))}
      {stacks.window && (
        <Crumb
          text={`Time: ${time(stacks.window.from)} to ${time(stacks.window.to)}`}
          onRemove={() => go({ from: undefined, to: undefined })}
        />
      )}
      {FILTERS.flatMap((filter) =>
        termsOf(link, filter).map((term) => (
          <Crumb
            key={filter + term}
            text={`${capitalised(filter)}: ${termName(run, term)}`}
            onRemove={() => removeTerm(link, filter, term)}
          />
        )),
      )}
      {link.collapse && <Crumb text="Recursion collapsed" onRemove={() => go({ collapse: undefined })} />}
      {matches && <SearchResult view={view} matches={matches} />}
    </>
  );
}

function SearchResult({ view, matches }: { view: View; matches: Uint8Array }) {
  const { run, stacks, metric, total, link, searchProblem } = view;
  const [count, cost] = useMemo(() => {
    const found = new Set(run.frames.function.filter((_, frame) => matches[frame]));
    return [
      topGroups(stacks, metric, "function").filter((fn) => found.has(fn)).length,
      costThrough(stacks, metric, matches),
    ];
  }, [stacks, metric, matches]);
  if (count === 0 && cost === 0) return <span role="status">{searchProblem ?? "Nothing matches"}</span>;
  return (
    <>
      <span role="status">
        {countOf(count, "function")} · {formatQuantity(cost, metric.unit)} · <b>{formatShare(cost, total)}</b>
      </span>
      <FilterButtons view={view} term={link.search?.trim() ?? ""} />
    </>
  );
}
