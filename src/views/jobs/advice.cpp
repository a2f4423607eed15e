#include <algorithm>

#include "base/remedy.h"
#include "base/text.h"
#include "base/units.h"
#include "jobs/findings.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {
namespace {

using jobs::Advice;
using jobs::ResourceAdvice;

void print_resource(const Screen& screen, std::string_view label, const ResourceAdvice& resource,
                    std::string_view unit, const std::string& peak) {
  if (!resource.advised)
    return print_fact(screen, label, "no advice: the logs do not say what the runs used");
  std::string text = amount(resource.advised, unit);
  if (resource.requested == resource.advised) {
    text += ", as now";
  } else if (resource.requested) {
    text += " instead of " + amount(resource.requested, unit);
  }
  if (resource.peak) text += "; " + peak;
  if (resource.ran_out > 0)
    text += ", but " + count_of(static_cast<double>(resource.ran_out), "run") + " ran out";
  print_fact(screen, label, text);
}

void print_one(const Screen& screen, const jobs::Ledger& ledger, const Advice& advice,
               const jobs::Rates& rates) {
  std::string title =
      jobs::series_title(ledger, *advice.latest) + " · " + count_of(static_cast<double>(advice.runs), "run");
  if (advice.saved_core_seconds > 0.0) {
    title += " · would have saved " + core_hours(advice.saved_core_seconds);
    if (rates.core_hour) title += " (" + amount(rates.cost(advice.saved_core_seconds), unit::kMoney) + ")";
  }
  print_section(screen.out, screen.terminal, title);
  print_resource(screen, "Cores", advice.cores, unit::kCount,
                 fmt::format("the busiest run used {:.1f} on average", advice.cores.peak.value_or(0)));
  print_resource(screen, "Memory", advice.memory, unit::kBytes,
                 "the peak was " + amount(advice.memory.peak, unit::kBytes));
  print_resource(screen, "Walltime", advice.walltime, unit::kSeconds,
                 "the longest run took " + amount(advice.walltime.peak, unit::kSeconds));
  screen.out.put('\n');
  // A scheduler reads a directive only at the start of a line, so these are not indented.
  for (const std::string& line : jobs::directives(advice))
    screen.out.print("{}\n", screen.terminal.paint(Style::accent, line));
}

std::string too_few_runs(const jobs::Ledger& ledger, std::span<const Advice> rare) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> names;
  for (const Advice& advice : rare.first(std::min(rare.size(), kMostNamed))) {
    names.push_back(fmt::format("{} ({})", jobs::series_title(ledger, *advice.latest), advice.telling_runs));
  }
  if (rare.size() > kMostNamed) names.push_back(format_count(rare.size() - kMostNamed) + " more");
  return fmt::format("Too few runs for advice, which needs {} that completed or ran out of something: {}.",
                     jobs::kFewestRuns, joined(names, ", "));
}

void add_resource_fields(Fields<Advice>& fields, ResourceAdvice Advice::*resource, std::string_view key,
                         std::string_view heading, std::string_view unit) {
  fields.push_back({column(fmt::format("requested_{}", key), fmt::format("{} now", heading), unit),
                    [resource](const Advice& advice) { return (advice.*resource).requested; }});
  fields.push_back({column(fmt::format("peak_{}", key), "", unit),
                    [resource](const Advice& advice) { return (advice.*resource).peak; }});
  fields.push_back({column(fmt::format("advised_{}", key), heading, unit),
                    [resource](const Advice& advice) { return (advice.*resource).advised; }});
}

}  // namespace

void print_advice(const Screen& screen, const jobs::Ledger& ledger, const std::vector<Advice>& advice,
                  const Site& site, std::size_t count) {
  std::vector<Advice> ordered = advice;
  const auto rare = std::stable_partition(ordered.begin(), ordered.end(), std::mem_fn(&Advice::enough_runs));
  const std::span<const Advice> recurring(ordered.begin(), rare);
  jobs::Sum saved;
  for (const Advice& one : recurring) saved.add(one.saved_core_seconds, 1);
  std::vector<std::string> facts = {count_of(static_cast<double>(recurring.size()), "recurring job")};
  if (saved.value()) facts.push_back(core_hours(saved.value()) + " could have been saved");
  facts.push_back(fmt::format("advice is the peak plus {:.0f}%", 100 * jobs::kAdviceMargin));
  print_heading(screen.out, screen.terminal, screen.name, screen.format, facts);

  const std::size_t shown = count == 0 ? recurring.size() : std::min(count, recurring.size());
  for (const Advice& one : recurring.first(shown)) print_one(screen, ledger, one, site.rates);
  if (shown < advice.size() || saved.value() > 0.0) screen.out.put('\n');
  if (shown < recurring.size()) {
    print_note(
        screen.out, screen.terminal,
        with_remedy(fmt::format("{} of {} shown", shown, recurring.size()), Remedy::narrow_advice) + ".");
  }
  if (saved.value() > 0.0) {
    print_note(screen.out, screen.terminal,
               "Savings assume that runs take no longer on fewer cores. A job with parallel bursts may, so "
               "try one first.");
  }
  if (rare != ordered.end())
    print_note(screen.out, screen.terminal, too_few_runs(ledger, {rare, ordered.end()}));
}

Fields<Advice> advice_fields(const jobs::Ledger& ledger, const jobs::Rates& rates) {
  Fields<Advice> fields = {
      {column("user", "user"),
       [&ledger](const Advice& advice) { return Value::unless_empty(ledger.text(advice.latest->user)); }},
      {column("name", "name"),
       [&ledger](const Advice& advice) { return Value::unless_empty(ledger.text(advice.latest->name)); }},
      {column("runs", "runs", unit::kCount), [](const Advice& advice) { return advice.runs; }},
      {column("enough_runs", ""), [](const Advice& advice) { return advice.enough_runs(); }},
      {column("core_seconds", "", unit::kSeconds), [](const Advice& advice) { return advice.core_seconds; }}};
  add_resource_fields(fields, &Advice::cores, "cores", "cores", unit::kCount);
  add_resource_fields(fields, &Advice::memory, "mem_bytes", "memory", unit::kBytes);
  add_resource_fields(fields, &Advice::walltime, "wall_seconds", "walltime", unit::kSeconds);
  fields.push_back({column("saved_core_seconds", "", unit::kSeconds),
                    [](const Advice& advice) { return advice.saved_core_seconds; }});
  fields.push_back({column("", "saved", unit::kHours),
                    [](const Advice& advice) { return jobs::hours(advice.saved_core_seconds); }});
  if (rates.core_hour) {
    fields.push_back({column("saved_cost", "saved cost", unit::kMoney),
                      [rates](const Advice& advice) { return rates.cost(advice.saved_core_seconds); }});
  }
  fields.push_back({column("directives", ""), [](const Advice& advice) {
                      return Value::unless_empty(joined(jobs::directives(advice), "\n"));
                    }});
  return fields;
}

}  // namespace spent::views::accounting
