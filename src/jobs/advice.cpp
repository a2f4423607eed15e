#include "jobs/advice.h"

#include <algorithm>
#include <cmath>

#include "jobs/series.h"

namespace spent::jobs {
namespace {

constexpr double kMebibyte = 1 << 20;
constexpr double kGibibyte = 1 << 30;

double round_up(double value, double step) { return std::max(1.0, std::ceil(value / step - 1e-9)) * step; }
double with_margin(double peak) { return peak * (1 + kAdviceMargin); }

double round_memory(double bytes) {
  return round_up(bytes, bytes > 2 * kGibibyte ? kGibibyte : 128 * kMebibyte);
}
double round_walltime(double seconds) { return round_up(seconds, seconds > 4 * 3600 ? 1800 : 300); }

/// The margin goes to the nearest core, or a job that keeps one core busy would be told to take two.
double cores_for(double peak_busy) {
  constexpr double kNoise = 0.05;
  return std::max({1.0, std::round(with_margin(peak_busy)), std::ceil(peak_busy - kNoise)});
}

/// A run that was killed needed more than its limit, by an unknown amount.
template <class Limit>
void size_resource(ResourceAdvice& resource, const Series& series, Outcome shortage, Limit Job::*limit,
                   double (*round)(double)) {
  std::optional<double> needed = resource.peak;
  for (const Job* run : series.runs) {
    if (run->outcome == shortage) needed = std::max(needed, (run->*limit).number());
  }
  if (!needed) return;
  resource.advised = round(with_margin(*needed));
  if (resource.ran_out > 0) resource.advised = std::max(resource.advised, resource.requested);
}

void size_cores(Advice& advice, const Selection& selection, const Series& series) {
  // No CPU time at all means that the scheduler did not see the processes.
  if (advice.cores.peak.value_or(0) <= 0) return;
  double cores = cores_for(*advice.cores.peak);
  // Only a job that spilt over its cores has shown that it can use more.
  const double held = advice.cores.requested.value_or(cores);
  if (*advice.cores.peak <= with_margin(held)) cores = std::min(cores, std::max(held, 1.0));
  advice.cores.advised = cores;
  Sum saved;
  for (const Job* run : series.runs) {
    if (run->cores)
      saved.add(std::max(0.0, *run->cores - cores) * run->wall_seconds, selection.share_of(*run));
  }
  advice.saved_core_seconds = saved.value();
}

Advice advice_for(const Selection& selection, const Series& series) {
  const Job& latest = series.latest();
  Advice advice{
      .latest = &latest, .runs = series.runs.size(), .core_seconds = series.usage.core_seconds.value()};
  advice.cores = {latest.cores.number(), series.peak_busy_cores};
  advice.memory = {latest.mem_requested_bytes.number(), series.peak_mem_bytes, std::nullopt,
                   series.count(Outcome::out_of_memory)};
  advice.walltime = {latest.wall_requested_seconds.number(), series.peak_wall_seconds, std::nullopt,
                     series.count(Outcome::timeout)};
  advice.telling_runs = series.count(Outcome::completed) + series.count(Outcome::unknown) +
                        advice.memory.ran_out + advice.walltime.ran_out;
  if (!advice.enough_runs()) return advice;
  size_cores(advice, selection, series);
  // A peak of nothing means that every run was too short to be sampled.
  if (advice.memory.peak != 0.0 || advice.memory.ran_out > 0) {
    size_resource(advice.memory, series, Outcome::out_of_memory, &Job::mem_requested_bytes, round_memory);
  }
  size_resource(advice.walltime, series, Outcome::timeout, &Job::wall_requested_seconds, round_walltime);
  return advice;
}

}  // namespace

std::vector<Advice> advise(const Selection& selection) {
  std::vector<Advice> all;
  for_each_series(selection, [&](const Series& series) { all.push_back(advice_for(selection, series)); });
  const auto rank = [](const Advice& advice) {
    return std::tuple(advice.enough_runs(), advice.saved_core_seconds.value_or(0), advice.core_seconds);
  };
  std::stable_sort(all.begin(), all.end(),
                   [&](const Advice& a, const Advice& b) { return rank(a) > rank(b); });
  return all;
}

}  // namespace spent::jobs
