#pragma once

#include <optional>
#include <string_view>

#include "profile/profile.h"

namespace spent::profile {

constexpr std::string_view kCoreHoursMetric = "core_hours";
constexpr std::string_view kIdleCoreHoursMetric = "idle_core_hours";
constexpr std::string_view kCostMetric = "cost";

/// The metric that stands for the processor's time; null if there is none, as in a heap profile.
const Metric* time_like_metric(const Profile& profile);

/// The hours of a bill that go to a profile's stacks.
struct SharedHours {
  double used = 0;
  double idle = 0;  ///< Only a run with the metric idle gets these.
};

/// Adds the metric core_hours, and with a rate the metric cost. The hours that were used are shared among the
/// stacks in proportion to their time, of which idle frames get none, and the idle hours by the metric idle;
/// idle_core_hours has those alone. Tracks divide the hours; each run gets them all.
/// Comes before any filter, so that what a filter leaves keeps its price.
/// Throws Error if no run has any time to go by.
void add_prices(Runs& runs, SharedHours hours, std::optional<double> rate);

}  // namespace spent::profile
