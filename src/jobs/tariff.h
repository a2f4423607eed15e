#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "jobs/job.h"
#include "jobs/site.h"

namespace spent::jobs {

class Ledger;

/// A site's terms, applied to the jobs of one ledger. docs/site.md has the rules.
class Tariff {
 public:
  struct Shares {
    double cores = 0;
    double gpus = 0;
    double memory = 0;
  };

  Tariff() = default;
  /// Adds to the site what the logs show of the weight of a core.
  Tariff(const Ledger& ledger, Site& site);

  bool has_rates() const { return has_rates_; }
  bool has_watts() const { return has_watts_; }
  /// The jobs to which none of the site's rates applies.
  std::uint64_t unpriced_jobs() const { return unpriced_; }

  std::optional<double> cost(const Job& job) const {
    return price(job, job.core_seconds(), job.gpu_seconds(), job.billing_seconds());
  }
  std::optional<double> wasted_cost(const Job& job) const;
  /// Of these shares of what it held.
  std::optional<double> cost(const Job& job, Shares shares) const;
  std::optional<double> billing_seconds(const Job& job, Shares shares) const;

  /// All of a lost run. Of any other, what was billed for idle cores, idle GPUs and unused memory.
  std::optional<double> wasted_billing_seconds(const Job& job) const;

  /// Measured, or else estimated; with the building's share.
  std::optional<double> energy_kwh(const Job& job) const;

 private:
  /// A partition's, with the whole cluster's where it has none.
  const Terms& terms_of(Name name) const {
    const auto index = static_cast<std::size_t>(name);
    return terms_[index < places_.size() ? places_[index] : 0];
  }
  std::optional<double> gpu_term(const Job& job, std::optional<double> Terms::*term) const;
  /// The part of what it was billed that its cores account for. The rest is for its GPUs, or else its memory.
  double core_billing_seconds(const Job& job) const;
  std::optional<double> price(const Job& job, std::optional<double> core_seconds,
                              std::optional<double> gpu_seconds, std::optional<double> billing_seconds) const;

  std::vector<Terms> terms_{Terms()};  ///< The whole cluster's first.
  std::vector<std::uint32_t> places_;
  std::vector<std::pair<Name, Terms>> gpus_;
  double pue_ = 1;
  bool has_rates_ = false;
  bool has_watts_ = false;
  std::uint64_t unpriced_ = 0;
};

constexpr double kSecondsPerHour = 3600;
/// Only to rank findings and advice: a GPU costs about as much as this many cores.
constexpr double kCoresForGpu = 16;

constexpr std::optional<double> hours(std::optional<double> seconds) {
  return ratio(seconds, kSecondsPerHour);
}

}  // namespace spent::jobs
