#pragma once

#include <span>
#include <vector>

#include "base/diagnostics.h"
#include "profile/profile.h"

namespace spent::formats::pprof {

/// In a profile of differences the signed sum can be tiny, zero or negative. As in pprof, the total is that
/// of the base, where its samples are labelled, and otherwise the sum of the values' sizes.
class Differences {
 public:
  explicit Differences(std::size_t metrics) : sums_(metrics) {}

  void add(std::span<const double> values, bool of_base);
  void state_totals(profile::Profile& profile, Diagnostics& diagnostics) const;

 private:
  struct Sums {
    double all = 0;
    double base = 0;
    bool has_negatives = false;
  };

  std::vector<Sums> sums_;  ///< For each metric.
};

}  // namespace spent::formats::pprof
