#include "profile/diff/gate.h"

#include <algorithm>
#include <cmath>

namespace spent::profile::diff {
namespace {

/// Any metric counts, so a function that runs and allocates nothing is still selected.
bool selects_nothing(const std::vector<Run>& runs) {
  return std::ranges::all_of(runs, [](const Run& run) {
    return std::ranges::all_of(run.profile->metrics,
                               [](const Metric& metric) { return metric.total() == 0; });
  });
}

Untested why_untested(const Comparison& comparison) {
  const Sides& sides = comparison.sides;
  if (!comparison.clocks.empty() || sides.metric == kRunTime) return Untested::no;
  if (selects_nothing(sides.runs[kNew])) {
    return selects_nothing(sides.runs[kOld]) ? Untested::both_sides_empty : Untested::new_side_empty;
  }
  const bool keeps_all = comparison.request.keeps_every_stack();
  return comparison.request.normalise && keeps_all ? Untested::shares_of_everything : Untested::no;
}

}  // namespace

Gate check_gate(const Comparison& comparison, double percent) {
  Gate gate{
      .percent = percent, .failed_run = !comparison.failed.empty(), .untested = why_untested(comparison)};
  const auto regressed = [&](const Change& change) {
    if (change.difference() <= std::abs(change.before) * percent / 100) return false;
    if (change.significant == false) gate.in_doubt = true;
    return change.significant != false;
  };
  gate.total = !comparison.total_follows_dataset && regressed(comparison.total);
  for (const Clock& clock : comparison.clocks) {
    if (regressed(clock.change)) gate.clocks.push_back(&clock);
  }
  for (const Dataset& dataset : comparison.datasets) {
    const bool slower = comparison.is_about_run_time() && dataset.timed() && regressed(dataset.change);
    if (slower || dataset.newly_failing()) gate.datasets.push_back(&dataset);
  }
  return gate;
}

}  // namespace spent::profile::diff
