#include "profile/diff/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/units.h"

namespace spent::profile::diff {
namespace {

/// The standard error of a difference, and the degrees of freedom of its estimate.
struct Uncertainty {
  double error = 0;
  double degrees = INFINITY;
};

double square(double value) { return value * value; }

/// The regularised incomplete beta function, by its hypergeometric series (DLMF 8.17.8). The terms are
/// positive, and fall from the first when x is below the distribution's mean.
double incomplete_beta(double x, double a, double b) {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incomplete_beta(1 - x, b, a);
  double sum = 1;
  double term = 1;
  for (int n = 0; term > sum * 1e-15; ++n) {
    term *= x * (a + b + n) / (a + 1 + n);
    sum += term;
  }
  const double log_beta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  return sum * std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta) / a;
}

/// Counts of samples are Poisson, or binomial as shares. The variance is that which they would have if
/// nothing had changed, so a count of 0 is not taken for an exact one.
std::optional<Uncertainty> from_samples(const Spread& before, const Spread& after, const Noise& noise) {
  const double samples = noise.old_sample + noise.new_sample;
  if (samples == 0) return std::nullopt;
  const double variance = std::abs(before.mean) * noise.new_sample + std::abs(after.mean) * noise.old_sample;
  const double rest = noise.shares ? std::max(0.0, 1 - variance / samples / 100) : 1;
  return Uncertainty{std::sqrt(variance * rest)};
}

/// Welch's approximation, for two variances that were estimated from so many measurements each.
Uncertainty sum_of(double one, double one_count, double other, double other_count) {
  if (one + other == 0) return {};
  const double part = one / (one + other);
  return {std::sqrt(one + other),
          1 / (square(part) / (one_count - 1) + square(1 - part) / (other_count - 1))};
}

std::optional<Uncertainty> from_repeats(const Figures& figures, const Noise& noise) {
  const auto& [before, after, differences] = figures;
  if (noise.sequence == Sequence::in_turn && differences.count > 1) {
    return Uncertainty{std::sqrt(differences.variance() / differences.count), differences.count - 1};
  }
  if (before.count > 1 && after.count > 1) {
    // The runs of a block share their moment's load, so their mean is no surer than one of them.
    const bool shared_load = noise.sequence == Sequence::in_blocks && noise.variation > 0;
    const auto of_mean = [&](const Spread& side) { return side.variance() / (shared_load ? 1 : side.count); };
    return sum_of(of_mean(before), before.count, of_mean(after), after.count);
  }
  // A lone run is taken to vary as the other side's runs do, unless it may have met a load that they missed.
  const Spread& repeated = before.count > 1 ? before : after;
  if (repeated.count < 2 || noise.variation > 0) return std::nullopt;
  return Uncertainty{std::sqrt(repeated.variance() * (1 + 1 / repeated.count)), repeated.count - 1};
}

std::optional<Uncertainty> from_run_times(const Spread& before, const Spread& after, const Noise& noise) {
  if (noise.old_times.count < 2 || noise.new_times.count < 2) return std::nullopt;
  // The noise is a proportion, so it is taken at the geometric mean: a fall to half weighs as a doubling
  // does.
  const auto scaled = [&](const Spread& times) {
    return std::abs(before.mean * after.mean) * share(times.variance(), square(times.mean));
  };
  return sum_of(scaled(noise.old_times), noise.old_times.count, scaled(noise.new_times),
                noise.new_times.count);
}

/// How far single runs may differ: by the usual variation or by the one that was seen, and by sampling.
std::optional<Uncertainty> from_allowance(const Spread& before, const Spread& after, const Noise& noise) {
  if (noise.variation == 0 || from_run_times(before, after, noise)) return std::nullopt;
  // A side's runs may all have met the same load, so their mean is allowed as much as one run.
  const double usual = 2 * square(noise.variation) * std::abs(before.mean * after.mean);
  const double sampling = from_samples(before, after, noise).value_or(Uncertainty()).error;
  return Uncertainty{std::sqrt(std::max(usual, before.variance() + after.variance()) + square(sampling))};
}

/// Each kind of noise that is known, as a chance or as a margin. In both, more means noisier.
struct Measures {
  std::optional<double> samples;
  std::optional<double> repeats;
  std::optional<double> run_times;
  std::optional<double> allowance;
  std::optional<double> counted;

  /// A change has to stand out from every kind. Repeats and the allowance measure the same kind, so the
  /// smaller holds: two runs a side say little of their spread, and must not hide what one would show.
  std::optional<double> overall() const {
    const auto between_runs =
        repeats && allowance ? std::min(repeats, allowance) : std::max(repeats, allowance);
    return std::max({samples, between_runs, run_times, counted});
  }
};

template <class Measure>
Measures measure_noise(const Figures& figures, const Noise& noise, Measure measure) {
  const auto of = [&](const std::optional<Uncertainty>& known) -> std::optional<double> {
    if (!known) return std::nullopt;
    return known->error > 0 ? measure(*known) : 0;
  };
  const Spread& before = figures.before;
  const Spread& after = figures.after;
  return {of(from_samples(before, after, noise)), of(from_repeats(figures, noise)),
          of(from_run_times(before, after, noise)), of(from_allowance(before, after, noise)),
          noise.counted ? std::optional(0.0) : std::nullopt};
}

/// Whether a row would be significant if all its samples were on one side.
bool has_enough_samples(const Change& change, const Noise& noise) {
  if (noise.old_sample == 0 || noise.new_sample == 0) return true;
  const auto [light, heavy] = std::minmax(noise.old_sample, noise.new_sample);
  const double samples =
      std::abs(change.before) / noise.old_sample + std::abs(change.after) / noise.new_sample;
  return two_sided_tail(std::sqrt(samples * heavy / light), INFINITY) < kSignificanceLevel;
}

double critical_t(double degrees) {
  double t = 0;
  for (int halvings = 0; halvings < 40; ++halvings) {
    const double step = std::ldexp(8, -halvings);  // Even one degree of freedom needs less than 16.
    if (two_sided_tail(t + step, degrees) > kSignificanceLevel) t += step;
  }
  return t;
}

}  // namespace

Spread Spread::of(std::span<const double> values) {
  Spread spread;
  for (const double value : values) spread.add(value);
  return spread;
}

void Spread::add(double value) {
  const double distance = value - mean;
  mean += distance / ++count;
  squares += distance * (value - mean);
}

Spread Spread::padded_to(double total_count) const {
  const double part = count / total_count;
  return {total_count, mean * count / total_count, squares + square(mean) * count * (1 - part)};
}

Figures Figures::of(std::span<const double> old_values, std::span<const double> new_values) {
  Figures figures{Spread::of(old_values), Spread::of(new_values)};
  if (old_values.size() != new_values.size()) return figures;
  for (std::size_t pair = 0; pair < old_values.size(); ++pair) {
    figures.differences.add(new_values[pair] - old_values[pair]);
  }
  return figures;
}

void Change::hold_to(double cutoff) {
  if (significant == true && p_among_rows >= cutoff) significant = false;
}

std::optional<double> Change::relative() const {
  return before == 0 ? std::nullopt : std::optional(difference() / std::abs(before));
}

double two_sided_tail(double t, double degrees) {
  constexpr double kAsGoodAsNormal = 1e5;
  if (degrees > kAsGoodAsNormal) return std::erfc(std::abs(t) / std::numbers::sqrt2);
  return incomplete_beta(degrees / (degrees + square(t)), degrees / 2, 0.5);
}

Change compare(const Figures& figures, const Noise& noise) {
  Change change{figures.before.mean, figures.after.mean};
  // Scaling and averaging leave the last bits of equal figures unequal.
  if (std::abs(change.difference()) <= std::abs(change.before) * 1e-14) change.after = change.before;
  const double size = std::abs(change.difference());
  const Measures chances = size <= noise.rounding
                               ? Measures{.counted = 1}
                               : measure_noise(figures, noise, [&](const Uncertainty& known) {
                                   return two_sided_tail(size / known.error, known.degrees);
                                 });
  change.p_value = chances.overall();
  if (!change.p_value) return change;
  change.significant = *change.p_value < kSignificanceLevel;
  if (*change.significant || has_enough_samples(change, noise)) {
    // The machine's speed is one draw for all rows. Only their sampling gives chance many tries.
    const bool beyond_allowance = chances.allowance.value_or(1) < kSignificanceLevel;
    change.p_among_rows = beyond_allowance && chances.samples ? chances.samples : change.p_value;
  }
  return change;
}

std::optional<double> margin(const Figures& figures, const Noise& noise) {
  const auto widest = measure_noise(figures, noise, [](const Uncertainty& known) {
                        return critical_t(known.degrees) * known.error;
                      }).overall();
  return widest ? std::optional(std::max(*widest, noise.rounding)) : std::nullopt;
}

double cutoff_among(std::vector<double> chances) {
  if (chances.empty()) return kSignificanceLevel;
  std::ranges::sort(chances);
  const auto limit = [&](std::size_t rank) { return kSignificanceLevel * rank / chances.size(); };
  std::size_t passed = chances.size();
  while (passed > 1 && chances[passed - 1] >= limit(passed)) --passed;
  return limit(passed);
}

bool move_together(const Figures& figures) {
  const auto& [before, after, differences] = figures;
  if (differences.count < 3) return false;
  const double covariance = (before.variance() + after.variance() - differences.variance()) / 2;
  const double correlation = share(covariance, std::sqrt(before.variance() * after.variance()));
  const double degrees = differences.count - 2;
  const double t = correlation * std::sqrt(degrees / std::max(1 - square(correlation), 1e-12));
  return correlation > 0 && two_sided_tail(t, degrees) < kSignificanceLevel;
}

}  // namespace spent::profile::diff
