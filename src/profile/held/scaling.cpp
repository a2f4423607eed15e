#include "profile/held/scaling.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace spent::profile {
namespace {

constexpr double kFullShare = 0.85;
constexpr double kAcceptedExtra = 1.25;

}  // namespace

double estimated_wall(const Held& held, double cores) {
  double wall = 0;
  for (const Slice& slice : held.slices) {
    const double threads = std::max(1.0, slice.demand());
    const bool would_fill = slice.cores > 1 && threads >= kFullShare * slice.cores;
    const double usable =
        would_fill ? std::max(threads, cores * std::min(1.0, threads / slice.cores)) : threads;
    wall += slice.length * std::max(0.0, 1 - slice.demand()) + slice.work / std::min(cores, usable);
  }
  return wall;
}

std::vector<Estimate> estimates(const Held& held) {
  if (held.jobs > 1) return {};
  std::set<double> choices{1, held.cores, 2 * held.cores};
  for (double cores = 2; cores < held.cores; cores *= 2) choices.insert(cores);
  std::vector<Estimate> found;
  found.reserve(choices.size());
  for (const double cores : choices) found.push_back({cores, estimated_wall(held, cores)});
  const double least = std::ranges::min(found, {}, &Estimate::core_time).core_time();
  std::find_if(found.rbegin(), found.rend(), [&](const Estimate& estimate) {
    return estimate.core_time() <= kAcceptedExtra * least;
  })->is_advised = true;
  return found;
}

}  // namespace spent::profile
