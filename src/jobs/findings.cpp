#include "jobs/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/units.h"
#include "jobs/pipelines.h"
#include "jobs/running.h"
#include "jobs/series.h"

namespace spent::jobs {
namespace {

constexpr std::size_t kRepeats = 3;
constexpr double kIdleGpuShare = 0.3;

/// What a rule has to say of a series. The text follows the series' title.
struct Remark {
  double core_seconds = 0;  ///< At stake, for ranking.
  std::string text;
};

std::string core_hours(double seconds) {
  return format_quantity(seconds / kSecondsPerHour, unit::kHours) + " core-hours";
}
std::string percent(double fraction) { return format_quantity(fraction, unit::kFraction); }
std::string runs_of(const Series& series) { return count_of(static_cast<double>(series.runs.size()), "run"); }
double held_by(const Series& series) { return series.usage.core_seconds.value().value_or(0); }
/// By whichever measure makes the most of it.
double weight_of(const Series& series) {
  const Usage& usage = series.usage;
  return std::max({held_by(series), usage.cpu.used, usage.billing_seconds.value().value_or(0),
                   usage.gpu.held * kCoresForGpu});
}

/// The runs that a finding on this figure rests on: "3 runs", or "3 measured runs" if there were more.
std::string measured_runs(const Series& series, std::optional<double> (Job::*figure)() const) {
  const auto count =
      std::ranges::count_if(series.runs, [&](const Job* run) { return (run->*figure)().has_value(); });
  return std::cmp_equal(count, series.runs.size()) ? runs_of(series)
                                                   : count_of(static_cast<double>(count), "measured run");
}

bool is_serial(const Series& series) {
  const double peak = series.peak_busy_cores.value_or(0);
  // A run that was seen only in part may have kept more cores busy.
  if (std::ranges::any_of(series.runs, [](const Job* run) { return run->cpu_is_lower_bound; })) return false;
  return series.latest().cores.value_or(0) >= 2 && peak >= 0.5 && peak <= 1.1;
}

std::optional<Remark> one_busy_core(const Series& series) {
  if (!is_serial(series)) return std::nullopt;
  const double idle = series.usage.idle_core_seconds.value().value_or(0);
  return Remark{idle,
                fmt::format("holds {} cores and keeps one busy: {} idle over {}", *series.latest().cores,
                            core_hours(idle), measured_runs(series, &Job::measured_cpu_seconds))};
}

std::optional<Remark> idle_cores(const Series& series) {
  const auto efficiency = series.usage.cpu.value();
  // A GPU job's cores are meant to wait.
  if (!efficiency || *efficiency >= 0.5 || is_serial(series) || series.latest().gpus.value_or(0) > 0) {
    return std::nullopt;
  }
  const double idle = *series.usage.idle_core_seconds.value();
  return Remark{idle, fmt::format("uses {} of the cores that it holds: {} idle over {}", percent(*efficiency),
                                  core_hours(idle), measured_runs(series, &Job::measured_cpu_seconds))};
}

std::optional<Remark> overloaded_cores(const Series& series) {
  const Efficiency& cpu = series.usage.cpu;
  if (cpu.value().value_or(0) <= 1.5) return std::nullopt;
  return Remark{cpu.used - cpu.held,
                fmt::format("uses {} of the cores that it asks for, taking {} from its neighbours",
                            percent(*cpu.value()), core_hours(cpu.used - cpu.held))};
}

std::optional<Remark> untouched_memory(const Series& series) {
  const double requested = series.latest().mem_requested_bytes.number().value_or(0);
  const double peak = series.peak_mem_bytes.value_or(0);
  if (peak <= 0 || peak > requested / 4 || requested - peak < 8.0 * (1 << 30) ||
      series.count(Outcome::out_of_memory) > 0 ||
      std::ranges::any_of(series.runs, [](const Job* run) { return run->mem_is_lower_bound; })) {
    return std::nullopt;
  }
  const double billed = series.unused_memory_billing_seconds;
  return Remark{
      std::max(held_by(series) / 2, billed),
      fmt::format("asks for {} of memory and never touched more than {} in {}{}",
                  format_quantity(requested, unit::kBytes), format_quantity(peak, unit::kBytes),
                  measured_runs(series, &Job::measured_mem_bytes),
                  billed > 0 ? "; the rest cost " + format_quantity(billed / kSecondsPerHour, unit::kHours) +
                                   " billing-hours"
                             : "")};
}

std::optional<Remark> idle_gpus(const Series& series) {
  const Usage& usage = series.usage;
  if (usage.gpu.value().value_or(1) >= kIdleGpuShare) return std::nullopt;
  const bool is_peak = usage.peak_gpu_seconds > 0;
  const std::string use =
      usage.gpu.used == 0
          ? "never uses them"
          : fmt::format("keeps them {} busy{}", percent(*usage.gpu.value()), is_peak ? " at the peak" : "");
  const double idle = *usage.idle_gpu_seconds.value();
  const auto measured = std::ranges::find_if(series.runs.rbegin(), series.runs.rend(),
                                             [](const Job* run) { return bool(run->gpu_busy); });
  std::string text = fmt::format(
      "holds {} and {}: {}{} GPU-hours idle over {}", count_of(*(*measured)->gpus, "GPU"), use,
      is_peak && usage.gpu.used > 0 ? "at least " : "", format_quantity(idle / kSecondsPerHour, unit::kHours),
      measured_runs(series, &Job::gpu_efficiency));
  if ((*measured)->gpus == 1U) text.replace(text.find("them"), std::string_view("them").size(), "it");
  return Remark{idle * kCoresForGpu, text};
}

std::optional<Remark> long_walltime(const Series& series) {
  const double requested = series.latest().wall_requested_seconds.number().value_or(0);
  if (series.count(Outcome::completed) < kRepeats || series.count(Outcome::timeout) > 0 ||
      requested < 4 * kSecondsPerHour || series.peak_wall_seconds > requested / 10) {
    return std::nullopt;
  }
  return Remark{
      held_by(series) / 10,
      fmt::format(
          "asks for {} and never ran longer than {}, which keeps it from filling gaps in the schedule",
          format_quantity(requested, unit::kSeconds),
          format_quantity(series.peak_wall_seconds, unit::kSeconds))};
}

std::optional<Remark> repeated(const Series& series, Outcome outcome, std::string_view verb) {
  const std::size_t count = series.count(outcome);
  if (count < kRepeats || count * 10 < series.runs.size()) return std::nullopt;
  double lost = 0;
  for (const Job* run : series.runs) {
    if (run->outcome == outcome) lost += run->core_seconds().value_or(0);
  }
  return Remark{lost, fmt::format("{} in {} of {}, losing {}", verb, format_count(static_cast<double>(count)),
                                  runs_of(series), core_hours(lost))};
}

struct Rule {
  std::string_view name;
  std::optional<Remark> (*apply)(const Series&);
};
constexpr std::array<Rule, 9> kRules = {{
    {"idle-gpus", idle_gpus},
    {"one-busy-core", one_busy_core},
    {"idle-cores", idle_cores},
    {"overloaded-cores", overloaded_cores},
    {"untouched-memory", untouched_memory},
    {"long-walltime", long_walltime},
    {"repeated-timeouts",
     [](const Series& series) { return repeated(series, Outcome::timeout, "timed out"); }},
    {"repeated-out-of-memory",
     [](const Series& series) { return repeated(series, Outcome::out_of_memory, "ran out of memory"); }},
    {"repeated-failures", [](const Series& series) { return repeated(series, Outcome::failed, "failed"); }},
}};

}  // namespace

std::string series_title(const Ledger& ledger, const Job& job) {
  const std::string_view user = ledger.text(job.user);
  std::string name(job.name == Name::unknown ? "work" : ledger.text(job.name));
  std::string part = part_of(ledger, job);
  if (const Pipeline pipeline = task_of(ledger, job).pipeline; pipeline != Pipeline::none)
    name = (pipeline == Pipeline::nextflow ? "Nextflow " : "Snakemake ") + std::exchange(part, "");
  const std::string title = user.empty() ? name : fmt::format("{}'s {}", user, name);
  return part.empty() ? title : fmt::format("{} ({})", title, part);
}

std::vector<SeriesFinding> findings_of(const Ledger& ledger, const Series& series, double least_seconds) {
  std::vector<SeriesFinding> found;
  const double weight = weight_of(series);
  if (weight < least_seconds) return found;
  for (const Rule& rule : kRules) {
    const auto remark = rule.apply(series);
    if (!remark || remark->core_seconds <= 0) continue;
    found.push_back({{.rule = std::string(rule.name),
                      .text = series_title(ledger, series.latest()) + " " + remark->text,
                      .name = std::string(ledger.text(series.latest().name))},
                     remark->core_seconds,
                     weight});
  }
  return found;
}

std::vector<Finding> findings(const Selection& selection, double least_seconds) {
  const double least = kLeastFindingShare * total_usage(selection).core_seconds.value().value_or(0);
  std::vector<SeriesFinding> all;
  for_each_series(selection, [&](const Series& series) {
    if (weight_of(series) < least) return;
    std::ranges::move(findings_of(selection.ledger(), series, least_seconds), std::back_inserter(all));
  });
  // A tie goes by the text, not by which came first in the logs.
  std::ranges::sort(all, [](const SeriesFinding& a, const SeriesFinding& b) {
    return std::tie(b.at_stake, a.finding.text) < std::tie(a.at_stake, b.finding.text);
  });
  std::vector<Finding> found = findings_of_running(selection);
  const std::size_t most = found.size() + kMostFindings;
  for (SeriesFinding& one : all) {
    // Each rule speaks once, of its worst case.
    if (found.size() < most && std::ranges::count(found, one.finding.rule, &Finding::rule) == 0)
      found.push_back(std::move(one.finding));
  }
  return found;
}

}  // namespace spent::jobs
