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

/// A sum of amounts that are known; itself unknown until there is one.
class Sum {
 public:
  Sum() = default;
  Sum(std::optional<double> value) : total_(value ? *value + 0.0 : kUnknown) {}

  void add(Sum other, double share) { total_ += other.total_ * share; }
  std::optional<double> value() const {
    return exact() ? std::optional(without_noise(total_)) : std::nullopt;
  }
  /// To twelve figures, for money.
  std::optional<double> rounded() const {
    if (!exact() || total_ == 0) return exact();
    const double scale = std::pow(10.0, 11 - std::floor(std::log10(std::abs(total_))));
    return std::round(total_ * scale) / scale;
  }
  /// For amounts of which a millionth counts.
  std::optional<double> exact() const {
    return total_ == 0 && std::signbit(total_) ? std::nullopt : std::optional(total_);
  }

 private:
  /// Adding any number to it, 0 too, gives that number.
  static constexpr double kUnknown = -0.0;

  double total_ = kUnknown;
};

/// A ratio of sums, over the jobs for which both sides are known.
struct Efficiency {
  double used = 0;
  double held = 0;

  static Efficiency of(std::optional<double> used, std::optional<double> held) {
    return used && held > 0.0 ? Efficiency{*used, *held} : Efficiency{};
  }
  void add(Efficiency other, double share) {
    used += other.used * share;
    held += other.held * share;
  }
  std::optional<double> value() const { return ratio(without_noise(used), without_noise(held)); }
  /// The part of all that was held which is not in it.
  std::optional<double> unmeasured(Sum all) const {
    return all.value() ? std::optional(std::max(0.0, without_noise(*all.value() - held))) : std::nullopt;
  }
};

/// What some jobs held, used and cost.
struct Usage {
  std::uint64_t jobs = 0;
  double wall_seconds = 0;
  Sum cpu_seconds;  ///< With the lower bounds, which the idle time and the efficiency leave out.
  Sum core_seconds;
  Sum idle_core_seconds;
  Sum lost_core_seconds;
  Sum wasted_core_seconds;
  Efficiency cpu;
  Efficiency memory;
  Efficiency walltime;

  Sum gpu_seconds;
  Sum idle_gpu_seconds;
  Sum wasted_gpu_seconds;
  Efficiency gpu;
  double peak_gpu_seconds = 0;  ///< Those in `gpu` of which only the peak is known.

  Sum billing_seconds;
  Sum wasted_billing_seconds;
  Sum cost;
  Sum wasted_cost;
  Sum energy_kwh;
  double estimated_kwh = 0;
  double metered_core_seconds = 0;  ///< Held by the jobs that are in `energy_kwh`.

  static Usage of(const Job& job, const Tariff& tariff);
  /// Counts each of the other's jobs once, and `share` of each of its amounts.
  void add(const Usage& other, double share = 1);
  /// The part of the job that is in the selection's period.
  void add(const Selection& selection, const Job& job) {
    add(of(job, selection.ledger().tariff()), selection.share_of(job));
  }

  /// Held by the jobs whose CPU time is unknown, or only a lower bound.
  std::optional<double> unmeasured_core_seconds() const { return cpu.unmeasured(core_seconds); }
  std::optional<double> unmeasured_gpu_seconds() const { return gpu.unmeasured(gpu_seconds); }
  /// Whether billing units say something that core-hours do not.
  bool is_weighted() const {
    return billing_seconds.value() &&
           std::abs(*billing_seconds.value() - core_seconds.value().value_or(0)) > 0.5;
  }
};

Usage total_usage(const Selection& selection);
/// In the order of Outcome.
using UsageByOutcome = std::array<Usage, kOutcomeNames.size()>;
UsageByOutcome usage_by_outcome(const Selection& selection);

/// The mean number of cores held in each of up to `slices` equal parts of the selection's period.
std::vector<double> cores_in_use(const Selection& selection, std::size_t slices);

struct Waits {
  std::optional<double> median;
  std::optional<double> p95;

  static Waits of(std::vector<std::uint32_t> seconds) {
    return {quantile(seconds, 0.5), quantile(seconds, 0.95)};
  }
};
using WaitOf = std::optional<double> (Job::*)() const;

}  // namespace spent::jobs
