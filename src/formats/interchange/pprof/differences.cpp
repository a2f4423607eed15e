#include "formats/interchange/pprof/differences.h"

#include <cmath>

namespace spent::formats::pprof {

void Differences::add(std::span<const double> values, bool of_base) {
  for (std::size_t metric = 0; metric < sums_.size(); ++metric) {
    Sums& sums = sums_[metric];
    sums.all += std::abs(values[metric]);
    if (of_base) sums.base += std::abs(values[metric]);
    sums.has_negatives |= values[metric] < 0;
  }
}

void Differences::state_totals(profile::Profile& profile, Diagnostics& diagnostics) const {
  for (std::size_t metric = 0; metric < sums_.size(); ++metric) {
    const Sums& sums = sums_[metric];
    if (!sums.has_negatives) continue;
    profile.metrics[metric].stated.total = sums.base > 0 ? sums.base : sums.all;
    if (metric != profile.default_metric) continue;
    diagnostics.warn(0, sums.base > 0
                            ? "this profile holds differences; the total, and so each share, is of their base"
                            : "this profile holds differences; the total, and so each share, is of "
                              "the rises and the falls together");
  }
}

}  // namespace spent::formats::pprof
