#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/calendar.h"

namespace spent::jobs {

/// What holds for the whole cluster, one partition or one kind of GPU.
struct Terms {
  // The price of an hour of each.
  std::optional<double> core_hour;
  std::optional<double> gpu_hour;
  std::optional<double> billing_hour;

  std::optional<double> core_watts;
  std::optional<double> gpu_watts;
  std::optional<double> node_cores;
  std::optional<double> core_weight;  ///< The billing units of one core.

  bool has_rates() const { return core_hour || gpu_hour || billing_hour; }
};

struct Budget {
  enum class Measure : std::uint8_t { cost, billing_hours, core_hours, gpu_hours };
  /// In the order of Measure.
  static constexpr std::array<std::string_view, 4> kMeasureNames = {"cost", "billing_hours", "core_hours",
                                                                    "gpu_hours"};

  Measure measure = Measure::cost;
  double amount = 0;
  std::optional<CivilTime> since;  ///< Without it, the amount is for each month.
};

/// A limit that Slurm sets on an account's use, or on one user's in it, by Slurm's own count.
struct Allocation {
  std::string account;
  std::string user;
  std::string resource;  ///< `billing`, `cpu`, `gres/gpu`.
  double limit_hours = 0;
  double used_hours = 0;
  double reserved_hours = 0;  ///< What the running jobs may still use.
  bool applies_to_asker = false;

  double left_hours() const { return limit_hours > used_hours ? limit_hours - used_hours : 0; }
};

/// What is known of the cluster beside its logs.
struct Site {
  template <class Item>
  using ByName = std::map<std::string, Item, std::less<>>;

  std::string currency;
  std::optional<double> capacity;  ///< Cores.
  Terms terms;
  ByName<Terms> partitions;
  ByName<Terms> gpus;
  double pue = 1;  ///< What the building draws for each watt that the machines do.
  std::optional<double> grams_per_kwh;
  ByName<std::string> parents;  ///< Of accounts.
  ByName<Budget> budgets;
  std::vector<Allocation> allocations;

  // A user gets a note for this much waste in a month.
  double least_wasted_hours = 100;
  double least_idle_gpu_hours = 10;
  std::string signature;

  /// False if the logs are known to lack some of the jobs that ran.
  bool has_every_job = true;

  bool has_rates() const;
  std::optional<double> co2e_kg(std::optional<double> kwh) const {
    return kwh && grams_per_kwh ? std::optional(*kwh * *grams_per_kwh / 1000) : std::nullopt;
  }
  /// The account, its parent, and so on up.
  std::vector<std::string_view> lineage(std::string_view account) const;
  /// These accounts and all below them.
  std::vector<std::string> with_children(std::vector<std::string> accounts) const;
};

}  // namespace spent::jobs
