#include "profile/diff/noise.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"

namespace spent::profile::diff {
namespace {

/// What a typical sample adds to the metric; 0 if it was not measured by sampling.
double sample_weight(const Profile& profile, const Metric& metric) {
  const Metric* samples = profile.metric_with(Role::samples);
  if (samples == &metric) return 1;
  if (samples != nullptr && metric.is_time()) return share(metric.total(), samples->total());
  // With no count to go by, only equal slices of time are surely samples: others may be spans or sums.
  const bool equal_slices = metric.is_time() && metric.per_sample.constant();
  if (profile.timeline.holds_events || (samples == nullptr && !equal_slices)) return 0;
  // Samples of unequal weight vary as fewer, heavier ones would.
  double sum = 0;
  double squares = 0;
  for (std::size_t sample = 0; sample < metric.per_sample.size(); ++sample) {
    sum += std::abs(metric.per_sample[sample]);
    squares += metric.per_sample[sample] * metric.per_sample[sample];
  }
  return share(squares, sum);
}

/// GHC's capabilities share their counters without a lock, and may both evaluate a thunk.
bool loses_counts(const Run& run) {
  const double* processors = member(run.whole->info, "processors").number();
  return processors != nullptr && *processors > 1;
}

/// Whether the metric is taken from a clock, be it the processor's.
bool follows_a_clock(const Metric& metric, bool sampled) {
  return metric.is_time() || metric.role == Role::samples || (metric.role == Role::work && sampled);
}

}  // namespace

Noise noise_of(const Sides& sides, bool shares) {
  constexpr double kHalfOfLastDigit = 0.0005;  // Rounded figures are percentages with one decimal.
  Noise noise{.shares = shares};
  bool counts_vary = false;
  for (const std::size_t side : {kOld, kNew}) {
    const double runs = sides.runs[side].size();
    for (const Run& run : sides.runs[side]) {
      const Metric& metric = *run.whole_metric;
      const double scale = run.scale / runs;
      (side == kOld ? noise.old_sample : noise.new_sample) +=
          sample_weight(*run.whole, metric) * scale / runs;
      if (metric.accuracy == Accuracy::rounded || metric.accuracy == Accuracy::estimated) {
        noise.rounding += kHalfOfLastDigit * metric.total() * scale;
      }
      counts_vary = counts_vary || loses_counts(run);
    }
  }
  const Run& before = sides.runs[kOld].front();
  const Run& after = sides.runs[kNew].front();
  const Metric& metric = *before.whole_metric;
  // A side that caught no sample does not show what one is worth, so the other side's weight is used.
  if (noise.old_sample == 0 && metric.total() == 0) noise.old_sample = noise.new_sample;
  if (noise.new_sample == 0 && after.whole_metric->total() == 0) noise.new_sample = noise.old_sample;

  const bool sampled = noise.old_sample + noise.new_sample > 0;
  if (follows_a_clock(metric, sampled)) {
    // A slower machine leaves the shares as they are.
    if (!shares) noise.variation = metric.role == Role::wall_time ? kWallTimeVariation : kTimeVariation;
  } else if (metric.unit != unit::kPercent && metric.adding != Adding::peak) {
    noise.counted = !counts_vary;
    if (counts_vary) noise.variation = kTimeVariation;
  }
  if (sides.pairs() == 1 && metric.is_time()) {
    noise.old_times = Spread::of(before.whole->benchmark.run_times);
    noise.new_times = Spread::of(after.whole->benchmark.run_times);
  }
  return noise;
}

}  // namespace spent::profile::diff
