#include "profile/diff/comparison.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/units.h"
#include "profile/diff/changes.h"
#include "profile/diff/sequence.h"

namespace spent::profile::diff {
namespace {

Method method_of(const Sides& sides) {
  const Noise& noise = sides.noise;
  if (sides.pairs() > 1) return Method::repeats;
  if (noise.old_sample + noise.new_sample > 0) return Method::samples;
  if (noise.old_times.count > 1 && noise.new_times.count > 1) return Method::run_times;
  if (noise.variation > 0) return Method::allowance;
  return noise.counted ? Method::counted : Method::none;
}

Figures totals_of(const Sides& sides) {
  OldAndNew<std::vector<double>> totals;
  for (const std::size_t side : {kOld, kNew}) {
    for (const Run& run : sides.runs[side]) totals[side].push_back(run.metric->total() * run.scale);
  }
  return Figures::of(totals[kOld], totals[kNew]);
}

void add_clock(Comparison& comparison, const Repeats& repeats, Role role) {
  constexpr double kStartingTime = 0.02;  // Starting a process varies by this many seconds.
  const bool wall = role == Role::wall_time;
  OldAndNew<std::vector<double>> seconds;
  for (const std::size_t side : {kOld, kNew}) {
    for (const Repeat& repeat : repeats[side]) {
      const std::optional<double> known = wall ? repeat.wall_seconds : repeat.cpu_seconds;
      if (!known) return;
      seconds[side].push_back(*known);
    }
  }
  const Figures figures = Figures::of(seconds[kOld], seconds[kNew]);
  const Noise noise{.variation = wall ? kWallTimeVariation : kTimeVariation,
                    .sequence = comparison.sides.noise.sequence,
                    .rounding = kStartingTime};
  comparison.clocks.push_back({role, compare(figures, noise), margin(figures, noise)});
}

/// Whether the user asked about the time of the whole program.
bool wants_clocks(const Comparison& comparison) {
  const Request& request = comparison.request;
  const Metric& metric = *comparison.sides.runs[kOld].front().metric;
  return request.keeps_every_stack() && request.run.empty() && !request.normalise &&
         (request.metric.empty() || metric.is_time() || metric.role == Role::samples);
}

/// A slower machine slows every function a little. So a change of the total that could be the machine's is
/// real after all if most of it lies in functions that each changed by more than the machine could cause.
void consult_functions(Comparison& comparison, const Figures& totals, Noise noise) {
  Change& total = comparison.total;
  if (comparison.method != Method::samples || total.significant == true) return;
  noise.variation = 0;
  if (compare(totals, noise).significant != true) return;
  const Sides& sides = comparison.sides;
  double explained = 0;
  double chance = 0;
  for (const ChangedRow& row : changes_of(sides, number_groups(sides, Grouping::function)).rows) {
    if (row.self.significant != true) continue;
    explained += row.self.difference();
    chance = std::max(chance, row.self.p_value.value_or(0));
  }
  if (explained / total.difference() <= 0.5) return;
  total.significant = true;
  total.p_value = chance;
  comparison.margin.reset();
}

/// A benchmark that recorded no events on a side has only its run times to compare.
void fall_back_on_run_time(Comparison& comparison, const Dataset& dataset) {
  Sides& sides = comparison.sides;
  sides.metric = kRunTime;
  sides.heading = "run time";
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
  if (chosen == comparison.datasets.end() || !chosen->timed() || !comparison.is_about_run_time()) return;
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

}  // namespace

bool Comparison::is_about_run_time() const {
  return request.keeps_every_stack() && seconds_in(sides.unit).has_value();
}

Comparison compare_sides(Repeats repeats, const Request& request) {
  const Sequence sequence = put_in_sequence(repeats);
  Comparison comparison{request, choose_sides(repeats, request)};
  Sides& sides = comparison.sides;
  const Figures totals = totals_of(sides);
  // Copied files lose their times, but pairs still show as totals that rise and fall together.
  sides.noise.sequence =
      sequence == Sequence::unknown && move_together(totals) ? Sequence::in_turn : sequence;
  comparison.method = method_of(sides);
  Noise noise = sides.noise;
  if (request.filter.empty()) noise.rounding = 0;
  comparison.total = compare(totals, noise);
  comparison.margin = margin(totals, noise);
  consult_functions(comparison, totals, noise);
  if (wants_clocks(comparison)) {
    for (const Role role : {Role::wall_time, Role::cpu_time}) add_clock(comparison, repeats, role);
  }
  for (const Repeat& repeat : repeats[kNew]) {
    if (!repeat.failure.empty()) comparison.failed.push_back({repeat.name, repeat.failure});
  }
  comparison.datasets = compare_datasets(repeats, sides, !request.run.empty());
  consult_run_times(comparison);
  return comparison;
}

}  // namespace spent::profile::diff
