#include <algorithm>
#include <span>
#include <utility>

#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "jobs/advice/configuration.h"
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
  if (advice.gpus.requested > 0.0) {
    print_resource(screen, "GPUs", advice.gpus, unit::kCount, "",
                   fmt::format("the busiest run kept {:.1f} busy {}", advice.gpus.peak.value_or(0),
                               advice.gpu_use_is_peak ? "at its peak" : "on average"));
  }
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

std::string saving_words(const Advice& advice, const jobs::Site& site) {
  std::vector<std::string> parts;
  if (advice.saved_core_seconds > 0.0) parts.push_back(core_hours(advice.saved_core_seconds));
  if (advice.saved_gpu_seconds > 0.0) parts.push_back(gpu_hours(advice.saved_gpu_seconds));
  if (advice.saved_gpu_seconds.value_or(0) == 0 &&
      advice.saved_billing_seconds > advice.saved_core_seconds.value_or(0) + 1)
    parts.push_back(billing_hours(advice.saved_billing_seconds));
  if (parts.empty()) return {};
  return joined(parts, " and ") + (advice.saved_cost ? " (" + money(advice.saved_cost, site) + ")" : "");
}

std::string with_saving(const std::string& saving) {
  return saving.empty() ? "" : " · would have saved " + saving;
}

bool is_pipeline(const jobs::Ledger& ledger, const Advice& advice) {
  return task_of(ledger, *advice.latest).pipeline != jobs::Pipeline::none;
}

/// All but the lines to paste.
void print_one(const Screen& screen, const jobs::Ledger& ledger, const Advice& advice) {
  const std::string title = advice_title(ledger, advice) + " · " + runs_text(advice.runs);
  const std::string saving = saving_words(advice, ledger.site());
  const bool fits = display_width(title + with_saving(saving)) <= screen.terminal.width;
  print_section(screen.out, screen.terminal, fits ? title + with_saving(saving) : title);
  if (!fits && !saving.empty()) print_fact(screen, "Saving", saving);
  if (!advice.reason.empty()) return print_fact(screen, "No advice", advice.reason);
  print_resources(screen, advice);
  if (!advice.directives.empty()) print_fact(screen, "Replay", replay_text(advice));
  for (const std::string& caution : advice.cautions)
    print_fact(screen, &caution == advice.cautions.data() ? "Check" : "", caution);
}

/// A pipeline has one file for all its tasks, in which no key may come twice.
void print_configurations(const Screen& screen, const jobs::Ledger& ledger, std::span<const Advice> shown) {
  for (const auto& [pipeline, title] :
       {std::pair(jobs::Pipeline::nextflow, "For nextflow.config"),
        std::pair(jobs::Pipeline::snakemake, "For the config.yaml of the Snakemake profile")}) {
    const std::string lines = pipeline_configuration(ledger, shown, pipeline);
    if (lines.empty()) continue;
    print_section(screen.out, screen.terminal, title);
    print_to_copy(screen, lines);
  }
}

/// Returns those for which it printed lines to paste into a script.
std::vector<Advice> print_each(const Screen& screen, const jobs::Ledger& ledger,
                               std::span<const Advice> shown, const DiffOf& diff_of) {
  std::vector<Advice> pasted;
  for (const Advice& advice : shown) {
    print_one(screen, ledger, advice);
    if (advice.directives.empty() || is_pipeline(ledger, advice)) continue;
    screen.out.put('\n');
    const std::string diff = diff_of ? diff_of(advice) : "";
    print_to_copy(screen, diff.empty() ? lines_to_paste(ledger, advice) : diff);
    if (diff.empty()) pasted.push_back(advice);
  }
  print_configurations(screen, ledger, shown);
  return pasted;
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

std::string advice_text(const jobs::Ledger& ledger, std::span<const Advice> advice, std::size_t width) {
  Output out;
  const Screen screen{out, Terminal{.width = width}};
  const std::vector<Advice> pasted = print_each(screen, ledger, advice, {});
  out.put('\n');
  print_how_to_paste(screen, pasted);
  return std::string(trim(out.text()));
}

std::string advice_in_brief(const jobs::Ledger& ledger, const Advice& advice) {
  std::vector<std::string> changes;
  const auto add = [&](const ResourceAdvice& resource, std::string_view unit, std::string_view label) {
    if (resource.changes())
      changes.push_back(
          fmt::format("{} {} → {}", label, amount(resource.requested, unit), amount(resource.advised, unit)));
  };
  add(advice.cores, unit::kCount, "cores");
  add(advice.gpus, unit::kCount, "GPUs");
  add(advice.memory, unit::kBytes, "memory");
  add(advice.walltime, unit::kSeconds, "time");
  return changes.empty() ? ""
                         : advice_title(ledger, advice) + ": " + joined(changes, ", ") +
                               with_saving(saving_words(advice, ledger.site()));
}

void print_advice(const Screen& screen, const jobs::Ledger& ledger, const std::vector<Advice>& advice,
                  std::size_t count, const DiffOf& diff_of) {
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
  const std::vector<Advice> pasted = print_each(screen, ledger, recurring.first(shown), diff_of);
  screen.out.put('\n');
  print_how_to_paste(screen, pasted);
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

Fields<Advice> advice_fields(const jobs::Ledger& ledger, const DiffOf& diff_of) {
  Fields<Advice> fields = {
      {column("user", "user"),
       [&ledger](const Advice& advice) { return Value::unless_empty(ledger.text(advice.latest->user)); }},
      {column("name", "name"),
       [&ledger](const Advice& advice) { return Value::unless_empty(task_of(ledger, *advice.latest).name); }},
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
  if (ledger.site().has_rates())
    fields.push_back({column("saved_cost", "saved cost", unit::kMoney),
                      [](const Advice& advice) { return advice.saved_cost; }});
  fields.push_back({column("directives", ""), [&ledger](const Advice& advice) {
                      return Value::unless_empty(lines_to_paste(ledger, advice));
                    }});
  add_explanations(fields, ledger);
  add_resource_fields(fields, &Advice::gpus, "gpus", "GPUs", unit::kCount);
  fields.insert(fields.end(),
                {{column("gpus_reason", ""),
                  [](const Advice& advice) { return Value::unless_empty(advice.gpus.reason); }},
                 {column("saved_gpu_seconds", "", unit::kSeconds),
                  [](const Advice& advice) { return advice.saved_gpu_seconds; }},
                 {column("saved_billing_hours", "", unit::kHours),
                  [](const Advice& advice) { return jobs::hours(advice.saved_billing_seconds); }},
                 {column("pipeline", ""),
                  [&ledger](const Advice& advice) {
                    return Value::unless_empty(name_of(task_of(ledger, *advice.latest).pipeline));
                  }},
                 {column("diff", ""), [diff_of](const Advice& advice) {
                    return Value::unless_empty(diff_of ? diff_of(advice) : "");
                  }}});
  return fields;
}

}  // namespace spent::views::accounting
