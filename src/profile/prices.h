#pragma once

#include <optional>
#include <string_view>

#include "profile/profile.h"

namespace spent::profile {

constexpr std::string_view kCoreHoursMetric = "core_hours";
constexpr std::string_view kCostMetric = "cost";

/// The metric that stands for the processor's time; null if there is none, as in a heap profile.
const Metric* time_like_metric(const Profile& profile);

/// Adds the metric core_hours, and with a rate the metric cost, by sharing `core_hours` among the stacks in
/// proportion to their time. Idle frames get none. Tracks divide the hours; each run gets them all.
/// Comes before any filter, so that what a filter leaves keeps its price.
/// Throws Error if no run has any time to go by.
void add_prices(Runs& runs, double core_hours, std::optional<double> rate);

}  // namespace spent::profile
