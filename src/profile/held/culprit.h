#pragma once

#include <optional>
#include <string>

#include "profile/aggregate.h"

namespace spent::profile {

/// Where most of some cost is: a line of the user's own, with the libraries that it calls, or else a
/// function.
struct Culprit {
  Row row;
  std::string name;  ///< "sim.R:40".
  bool is_line = false;

  /// Its cost by another metric.
  double cost(const Profile& profile, const Metric& metric) const;
  Finding finding(const Profile& profile, std::string rule, std::string text) const;
};

/// Nothing if there is no cost.
std::optional<Culprit> culprit_of(const Profile& profile, const Metric& metric);

/// "61%".
std::string whole_percent(double fraction);
/// "4,210 of the 6,839 idle core-hours", or core-seconds if those are few. Both are in microseconds.
std::string part_of_core_time(double part, double whole, std::string_view adjective);

}  // namespace spent::profile
