#include <algorithm>
#include <span>
#include <utility>

#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "jobs/findings.h"
#include "jobs/series.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {
namespace {

using jobs::Advice;
using jobs::ResourceAdvice;

std::string runs_text(std::size_t runs) { return count_of(static_cast<double>(runs), "run"); }

/// `shares` says how the advised amount is divided, and `peak` what the runs used.
void print_resource(const Screen& screen, std::string_view label, const ResourceAdvice& resource,
                    std::string_view unit, const std::string& shares, const std::string& peak) {
  std::string text = resource.advised ? amount(resource.advised, unit) : "no advice";
  if (resource.changes()) {
    text += shares + (resource.requested ? " instead of " + amount(resource.requested, unit) : "");
  } else if (resource.advised) {
    text += ", as now";
  }
  if (!resource.reason.empty()) text.append(": ").append(resource.reason);
  if (resource.peak) text += (resource.reason.empty() ? "; t" : ". T") + peak.substr(1);
  if (resource.ran_out > 0) text += "; " + runs_text(resource.ran_out) + " ran out";
  print_fact(screen, label, text);
}

void print_resources(const Screen& screen, const Advice& advice) {
  const std::string tasks =
      fmt::format(" ({} tasks of {})", advice.tasks,
                  amount(advice.cores.advised.value_or(0) / advice.tasks, unit::kCount));
  print_resource(screen, "Cores", advice.cores, unit::kCount, advice.tasks > 1 ? tasks : "",
                 fmt::format("the busiest run used {:.1f} on average", advice.cores.peak.value_or(0)));
  const std::uint32_t nodes = advice.latest->nodes.value_or(1);
  print_resource(screen, "Memory", advice.memory, unit::kBytes,
                 nodes > 1 ? fmt::format(" over {} nodes", nodes) : "",
                 "the peak was " + amount(advice.memory.peak, unit::kBytes));
  const bool allows_for_bursts = advice.may_slow_down && advice.walltime.advised;
  print_resource(screen, "Walltime", advice.walltime, unit::kSeconds, "",
                 "the longest run took " + amount(advice.walltime.peak, unit::kSeconds) +
                     (allows_for_bursts ? ", and may take longer on fewer cores" : ""));
}

std::string replay_text(const Advice& advice) {
  const std::size_t fitted = *advice.fitted_runs;
  if (fitted == advice.runs) return fmt::format("all {} would have fitted", runs_text(fitted));
  const bool ran_out = advice.memory.ran_out + advice.walltime.ran_out > 0;
  return fmt::format(
      "{} of {} would have fitted{}", format_count(fitted), runs_text(advice.runs),
      ran_out ? "; those that ran out may need more still" : "; the log cannot vouch for the rest");
}

std::string advice_title(const jobs::Ledger& ledger, const Advice& advice) {
  std::string title = jobs::series_title(ledger, *advice.latest);
  if (!advice.one_of_several || !advice.cores.requested) return title;
  title += " on " + count_of(*advice.cores.requested, "core");
  if (const std::uint32_t gpus = advice.latest->gpus.value_or(0); gpus > 0)
    title += " and " + count_of(gpus, "GPU");
  return title;
}

void print_one(const Screen& screen, const jobs::Ledger& ledger, const Advice& advice,
               const jobs::Rates& rates) {
  std::string title = advice_title(ledger, advice) + " · " + runs_text(advice.runs);
  if (advice.saved_core_seconds > 0.0) {
    title += " · would have saved " + core_hours(advice.saved_core_seconds);
    if (rates.core_hour) title += " (" + amount(rates.cost(advice.saved_core_seconds), unit::kMoney) + ")";
  }
  print_section(screen.out, screen.terminal, title);
  if (!advice.reason.empty()) return print_fact(screen, "No advice", advice.reason);
  print_resources(screen, advice);
  if (advice.directives.empty()) return;
  print_fact(screen, "Replay", replay_text(advice));
  for (const std::string& caution : advice.cautions)
    print_fact(screen, &caution == advice.cautions.data() ? "Check" : "", caution);
  screen.out.put('\n');
  // A scheduler reads a directive only at the start of a line, so these are not indented.
  for (const jobs::Directive& directive : advice.directives)
    screen.out.print("{}\n", screen.terminal.paint(Style::accent, visible(directive.line())));
}

void print_how_to_paste(const Screen& screen, std::span<const Advice> shown) {
  const auto pasted = std::ranges::find_if(shown, [](const Advice& one) { return !one.directives.empty(); });
  if (pasted == shown.end()) return;
  print_note(
      screen.out, screen.terminal,
      pasted->latest->scheduler == jobs::Scheduler::slurm
          ? "Put the lines after the script's other #SBATCH lines. Where sbatch's command line, srun or the "
            "program itself is given cores or memory, change those too."
          : "Put the lines in place of the script's own for the same resources. Where qsub's command line or "
            "the program itself is given cores or memory, change those too.");
}

std::string too_few_runs(const jobs::Ledger& ledger, std::span<const Advice> rare) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> names;
  for (const Advice& advice : rare.first(std::min(rare.size(), kMostNamed))) {
    names.push_back(fmt::format("{} ({})", advice_title(ledger, advice), advice.telling_runs));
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

void add_explanations(Fields<Advice>& fields, const jobs::Ledger& ledger) {
  const auto add_text = [&](std::string_view key, auto text_of) {
    fields.push_back(
        {column(key, ""), [text_of](const Advice& advice) { return Value::unless_empty(text_of(advice)); }});
  };
  add_text("replaces", [](const Advice& advice) {
    std::vector<std::string> options;
    for (const jobs::Directive& directive : advice.directives)
      options.insert(options.end(), directive.replaces.begin(), directive.replaces.end());
    return joined(options, "\n");
  });
  add_text("cautions", [](const Advice& advice) { return joined(advice.cautions, "\n"); });
  fields.push_back(
      {column("fitted_runs", "", unit::kCount), [](const Advice& advice) { return advice.fitted_runs; }});
  add_text("part", [&ledger](const Advice& advice) { return jobs::part_of(ledger, *advice.latest); });
  for (const auto& [key, resource] :
       {std::pair("cores_reason", &Advice::cores), std::pair("mem_reason", &Advice::memory),
        std::pair("wall_reason", &Advice::walltime)}) {
    add_text(key, [member = resource](const Advice& advice) {
      return advice.reason.empty() ? (advice.*member).reason : advice.reason;
    });
  }
}

}  // namespace

std::string advice_text(const jobs::Ledger& ledger, const Advice& advice, const jobs::Rates& rates) {
  Output out;
  const Screen screen{out, Terminal{}};
  print_one(screen, ledger, advice, rates);
  if (!advice.directives.empty()) out.put('\n');
  print_how_to_paste(screen, {&advice, 1});
  return std::string(trim(out.text()));
}

void print_advice(const Screen& screen, const jobs::Ledger& ledger, const std::vector<Advice>& advice,
                  const Site& site, std::size_t count) {
  std::vector<Advice> ordered = advice;
  const auto rare = std::stable_partition(ordered.begin(), ordered.end(), std::mem_fn(&Advice::enough_runs));
  const std::span<const Advice> recurring(ordered.begin(), rare);
  jobs::Sum saved;
  for (const Advice& one : recurring) saved.add(one.saved_core_seconds, 1);
  std::vector<std::string> facts = {count_of(static_cast<double>(recurring.size()), "recurring job")};
  if (saved.value() > 0.0) facts.push_back(core_hours(saved.value()) + " could have been saved");
  facts.push_back(fmt::format("advice is the peak plus {:.0f}%", 100 * jobs::kAdviceMargin));
  print_heading(screen.out, screen.terminal, screen.name, screen.format, facts);

  const std::size_t shown = count == 0 ? recurring.size() : std::min(count, recurring.size());
  for (const Advice& one : recurring.first(shown)) print_one(screen, ledger, one, site.rates);
  screen.out.put('\n');
  print_how_to_paste(screen, recurring.first(shown));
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
                      std::vector<std::string> lines;
                      lines.reserve(advice.directives.size());
                      for (const jobs::Directive& directive : advice.directives)
                        lines.push_back(directive.line());
                      return Value::unless_empty(joined(lines, "\n"));
                    }});
  add_explanations(fields, ledger);
  return fields;
}

}  // namespace spent::views::accounting
