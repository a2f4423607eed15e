#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "jobs/groups.h"
#include "jobs/hosts.h"
#include "jobs/periods.h"

namespace spent::jobs {

/// Divides jobs among the values of one key.
class Axis {
 public:
  using Value = std::uint64_t;
  /// A job's part in each of some values that follow one another is `density` times the value's weight.
  struct Run {
    Value first = 0;
    std::uint32_t count = 1;
    double density = 1;
  };

  Axis(const Selection& selection, GroupKey key);

  /// Whether another axis of the same key would give each job the same values.
  bool has_fixed_values() const { return member_ != nullptr || periods_ || key_ == GroupKey::state; }
  /// Valid until the next call.
  const std::vector<Run>& runs(const Job& job);
  /// A period's length; 1 for any other value.
  double weight(Value value) const {
    return periods_ && value != kNoValue ? static_cast<double>((*periods_)[value].seconds()) : 1;
  }
  /// Adds the value's label to the group, and what else it says.
  void describe(Value value, Group& group) const;

 private:
  static constexpr Value kNoValue = UINT64_MAX - 1;

  void find_periods(const Job& job);
  void find_nodes(Name hosts);

  const Ledger* ledger_;
  GroupKey key_;
  Name Job::*member_;
  std::optional<Periods> periods_;
  HostNumbers nodes_;
  Name listed_{};  ///< The hosts that runs_ is of.
  StringPool labels_;
  absl::flat_hash_map<Name, std::vector<Run>> lineages_;
  std::vector<Run> runs_{Run{kNoValue}};
};

/// Null for a key that is not simply one of a job's names.
Name Job::*member_for(GroupKey key);

}  // namespace spent::jobs
