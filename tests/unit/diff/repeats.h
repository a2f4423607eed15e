#pragma once

#include <memory>

#include "profile/diff/gate.h"
#include "support/profiles.h"

namespace spent::profile::diff {

/// A run of test::stacks(), sampled at this interval in microseconds.
inline Repeat sampled(std::string_view stacks, double interval = 1000) {
  auto runs = std::make_shared<Runs>();
  runs->profiles.push_back(test::stacks(stacks));
  runs->profiles.back().metrics.front().role = Role::samples;
  runs->profiles.back().add_time_metric(0, interval);
  return {"input", runs};
}

inline Comparison compare_two(const Repeat& before, const Repeat& after, const Request& request = {}) {
  return compare_sides({{{before}, {after}}}, request);
}

}  // namespace spent::profile::diff
