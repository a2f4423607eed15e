#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/quantile.h"
#include "jobs/selection.h"

namespace spent::jobs {

/// To a millionth, so that the order in which fractions were added does not show in their sum.
inline double without_noise(double sum) {
  const double whole = std::floor(sum);
  return sum < 1e9 ? std::round(sum * 1e6) / 1e6 : whole + std::round((sum - whole) * 1e3) / 1e3;
}

/// A sum of the values that are known; itself unknown until there is one.
class Sum {
 public:
  void add(std::optional<double> value, double share) {
    if (!value) return;
    total_ += *value * share;
    known_ = true;
  }
  std::optional<double> value() const { return known_ ? std::optional(without_noise(total_)) : std::nullopt; }

 private:
  double total_ = 0;
  bool known_ = false;
};

/// A ratio of sums, over the jobs for which both sides are known.
struct Efficiency {
  double used = 0;
  double held = 0;

  void add(std::optional<double> job_used, std::optional<double> job_held, double share) {
    if (!job_used || !job_held || *job_held <= 0) return;
    used += *job_used * share;
    held += *job_held * share;
  }
  std::optional<double> value() const { return ratio(without_noise(used), without_noise(held)); }
};

/// What some jobs held and used.
struct Usage {
  std::uint64_t jobs = 0;
  double wall_seconds = 0;
  Sum cpu_seconds;  ///< With the lower bounds, which the idle time and the efficiency leave out.
  Sum core_seconds;
  Sum gpu_seconds;
  Sum idle_core_seconds;
  Sum lost_core_seconds;
  Sum wasted_core_seconds;
  Efficiency cpu;
  Efficiency memory;
  Efficiency walltime;

  /// Held by the jobs whose CPU time is unknown, or only a lower bound.
  std::optional<double> unmeasured_core_seconds() const {
    const std::optional<double> held = core_seconds.value();
    return held ? std::optional(std::max(0.0, without_noise(*held - cpu.held))) : std::nullopt;
  }

  /// Counts the job once, and `share` of each of its amounts.
  void add(const Job& job, double share = 1);
};

Usage total_usage(const Selection& selection);
/// In the order of Outcome.
std::array<Usage, kOutcomeNames.size()> usage_by_outcome(const Selection& selection);

/// The mean number of cores held in each of up to `slices` equal parts of the selection's period.
std::vector<double> cores_in_use(const Selection& selection, std::size_t slices);

struct Waits {
  std::optional<double> median;
  std::optional<double> p95;

  /// Reorders `seconds`.
  static Waits of(std::span<double> seconds) { return {quantile(seconds, 0.5), quantile(seconds, 0.95)}; }
};
Waits waits_of(const Selection& selection);

/// The price of an hour of each, in any currency.
struct Rates {
  std::optional<double> core_hour;
  std::optional<double> gpu_hour;

  bool any() const { return core_hour || gpu_hour; }
  /// Unknown unless some amount that has a rate is known.
  std::optional<double> cost(std::optional<double> core_seconds,
                             std::optional<double> gpu_seconds = {}) const;
};

constexpr double kSecondsPerHour = 3600;

constexpr std::optional<double> hours(std::optional<double> seconds) {
  return ratio(seconds, kSecondsPerHour);
}

}  // namespace spent::jobs
