#include "profile/metric.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/units.h"

namespace spent::profile {

std::string_view role_name(Role role) {
  constexpr std::array kNames{"other",      "cpu_time",    "wall_time", "time", "samples", "work",
                              "allocation", "live_memory", "count",     "idle", "held"};
  return kNames[static_cast<std::size_t>(role)];
}

void Metric::scale(double factor) {
  for (std::vector<double>* values : {&self, &table.selves, &table.totals}) {
    for (double& value : *values) value *= factor;
  }
  per_sample.scale(factor);
  for (TrackCost& cost : by_track) cost.value *= factor;
  stated.scale(factor);
}

double Metric::total() const {
  if (stated.total) return *stated.total;
  const auto sizes = [](const std::vector<double>& costs) {
    return std::transform_reduce(costs.begin(), costs.end(), 0.0, std::plus(),
                                 [](double cost) { return std::abs(cost); });
  };
  return sizes(self) + sizes(table.selves);
}

double Metric::net() const {
  return std::reduce(self.begin(), self.end()) + std::reduce(table.selves.begin(), table.selves.end());
}

bool Metric::has_negative_costs() const {
  return std::ranges::any_of(self, [](double cost) { return cost < 0; });
}

std::string Metric::heading() const {
  return label.empty() ? absl::StrReplaceAll(name, {{"_", " "}}) : label;
}

bool Metric::is_time() const {
  return (role == Role::cpu_time || role == Role::wall_time || role == Role::time) && seconds_in(unit);
}

}  // namespace spent::profile
