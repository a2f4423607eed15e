#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/usage.h"

namespace spent::jobs {

enum class GroupKey : std::uint8_t {
  user,
  group,
  account,
  queue,
  qos,
  name,
  process,
  node,
  day,
  week,
  month,
  state,
  cluster
};
/// In the order of GroupKey.
constexpr std::array<std::string_view, 13> kGroupKeyNames = {"user",  "group",   "account", "queue", "qos",
                                                             "name",  "process", "node",    "day",   "week",
                                                             "month", "state",   "cluster"};
constexpr std::string_view name_of(GroupKey key) { return kGroupKeyNames[static_cast<std::size_t>(key)]; }
constexpr bool is_period(GroupKey key) {
  return key == GroupKey::day || key == GroupKey::week || key == GroupKey::month;
}
constexpr Period period_of(GroupKey key) {
  return key == GroupKey::day ? Period::day : key == GroupKey::week ? Period::week : Period::month;
}

struct Group {
  std::vector<std::string> labels;  ///< One for each key; empty where the logs do not say.
  std::optional<Span> period;       ///< Its day, week or month, or else the selection's period.
  Usage usage;
  Waits waits;
  Waits eligible_waits;
  bool includes_children = false;  ///< It is an account's, with those below it, which have groups too.

  /// The part that it held of a cluster with this many cores, over its period.
  std::optional<double> utilisation(std::optional<double> capacity) const {
    if (!capacity || !period) return std::nullopt;
    return ratio(usage.core_seconds.value(), *capacity * static_cast<double>(period->seconds()));
  }
};

/// The names of a job that it takes to filter by `filter` and sum by `keys`.
std::vector<Name Job::*> names_needed(const Filter& filter, const std::vector<GroupKey>& keys);

struct Sums {
  std::vector<Group> groups;
  Group whole;
};

/// Sums the selection as a whole, and by up to two keys, at most one a period. A job on several nodes or in
/// several periods counts as a job in each, and its amounts are shared among them. It counts whole in its
/// account and in each account above that.
Sums sum_jobs(const Selection& selection, const std::vector<GroupKey>& keys);

inline std::vector<Group> group_jobs(const Selection& selection, const std::vector<GroupKey>& keys) {
  return sum_jobs(selection, keys).groups;
}
inline Group whole_group(const Selection& selection) { return sum_jobs(selection, {}).whole; }

}  // namespace spent::jobs
