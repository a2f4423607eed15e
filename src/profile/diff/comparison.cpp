#include "profile/diff/comparison.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"

namespace spent::profile::diff {
namespace {

Method method_of(const Sides& sides) {
  const Noise& noise = sides.noise;
  if (sides.runs[kOld].size() > 1 || sides.runs[kNew].size() > 1) return Method::repeats;
  if (noise.old_sample + noise.new_sample > 0) return Method::samples;
  if (noise.old_times.count > 1 && noise.new_times.count > 1) return Method::run_times;
  return noise.counted ? Method::counted : Method::none;
}

Spread totals_of(const std::vector<Run>& runs) {
  Spread totals;
  for (const Run& run : runs) totals.add(run.metric->total() * run.scale);
  return totals;
}

/// Run times say nothing of a part of the program, of a share or of another quantity.
bool is_about_run_time(const Comparison& comparison) {
  return comparison.request.filter.empty() && seconds_in(comparison.sides.unit).has_value();
}

/// A benchmark that recorded no events on a side has only its run times to compare.
void fall_back_on_run_time(Comparison& comparison, const Dataset& dataset) {
  Sides& sides = comparison.sides;
  sides.metric = kRunTime;
  sides.unit = unit::kMicroseconds;
  // Against a side without events, every kernel would seem to have appeared or vanished.
  for (std::vector<Run>& runs : sides.runs) {
    for (Run& run : runs) run.scale = 0;
  }
  comparison.total = dataset.change;
  comparison.margin = dataset.margin;
  comparison.total_follows_dataset = true;
}

/// The events are of one run, and the many timed runs can bear out a change that they alone cannot.
void consult_run_times(Comparison& comparison) {
  const auto chosen = std::ranges::find(comparison.datasets,
                                        comparison.sides.runs[kNew].front().profile->name, &Dataset::name);
  if (chosen == comparison.datasets.end() || !chosen->timed() || !is_about_run_time(comparison)) return;
  Change& total = comparison.total;
  if (total.before == 0 || total.after == 0) return fall_back_on_run_time(comparison, *chosen);
  const bool borne_out =
      chosen->change.significant == true && chosen->change.difference() * total.difference() > 0;
  if (!borne_out || total.significant == true) return;
  total.significant = true;
  total.p_value = chosen->change.p_value;
  comparison.margin.reset();
  comparison.total_follows_dataset = true;
}

bool regressed(const Change& change, double percent) {
  const double allowed = std::abs(change.before) * percent / 100;
  return change.difference() > allowed && change.significant.value_or(true);
}

}  // namespace

Comparison compare_sides(const Repeats& repeats, const Request& request) {
  Comparison comparison{request, choose_sides(repeats, request)};
  const Sides& sides = comparison.sides;
  comparison.method = method_of(sides);
  Noise noise = sides.noise;
  if (request.filter.empty()) noise.rounding = 0;
  const Spread before = totals_of(sides.runs[kOld]);
  const Spread after = totals_of(sides.runs[kNew]);
  comparison.total = compare(before, after, noise);
  comparison.margin = margin(before, after, noise);
  comparison.datasets = compare_datasets(repeats, sides, !request.run.empty());
  consult_run_times(comparison);
  return comparison;
}

Gate check_gate(const Comparison& comparison, double percent) {
  Gate gate{percent, !comparison.total_follows_dataset && regressed(comparison.total, percent)};
  for (const Dataset& dataset : comparison.datasets) {
    const bool slower =
        is_about_run_time(comparison) && dataset.timed() && regressed(dataset.change, percent);
    if (slower || dataset.newly_failing()) gate.datasets.push_back(&dataset);
  }
  return gate;
}

}  // namespace spent::profile::diff
