#include "profile/diff/statistics.h"

#include <algorithm>
#include <array>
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

std::optional<Uncertainty> from_repeats(const Spread& before, const Spread& after) {
  if (before.count > 1 && after.count > 1) {
    return sum_of(before.variance() / before.count, before.count, after.variance() / after.count,
                  after.count);
  }
  // A lone run is taken to vary as the other side's runs do.
  const Spread& repeated = before.count > 1 ? before : after;
  if (repeated.count < 2) return std::nullopt;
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

/// A change has to stand out from every kind of noise that is known, so the largest measure holds.
template <class Measure>
std::optional<double> largest(const Spread& before, const Spread& after, const Noise& noise,
                              Measure measure) {
  std::optional<double> found;
  if (noise.counted) found = 0;
  for (const auto& known : std::array{from_samples(before, after, noise), from_repeats(before, after),
                                      from_run_times(before, after, noise)}) {
    if (known) found = std::max(found.value_or(0), known->error > 0 ? measure(*known) : 0);
  }
  return found;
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

std::optional<double> Change::relative() const {
  return before == 0 ? std::nullopt : std::optional(difference() / std::abs(before));
}

double two_sided_tail(double t, double degrees) {
  constexpr double kAsGoodAsNormal = 1e5;
  if (degrees > kAsGoodAsNormal) return std::erfc(std::abs(t) / std::numbers::sqrt2);
  return incomplete_beta(degrees / (degrees + square(t)), degrees / 2, 0.5);
}

Change compare(const Spread& before, const Spread& after, const Noise& noise) {
  Change change{before.mean, after.mean};
  // Scaling and averaging leave the last bits of equal figures unequal.
  if (std::abs(change.difference()) <= std::abs(before.mean) * 1e-14) change.after = change.before;
  const double size = std::abs(change.difference());
  change.p_value = size <= noise.rounding ? 1 : largest(before, after, noise, [&](const Uncertainty& known) {
    return two_sided_tail(size / known.error, known.degrees);
  });
  if (change.p_value) change.significant = *change.p_value < kSignificanceLevel;
  return change;
}

std::optional<double> margin(const Spread& before, const Spread& after, const Noise& noise) {
  const auto widest = largest(
      before, after, noise, [](const Uncertainty& known) { return critical_t(known.degrees) * known.error; });
  return widest ? std::optional(std::max(*widest, noise.rounding)) : std::nullopt;
}

void allow_for_multiple_tests(std::span<Change* const> changes) {
  std::vector<double> chances;
  for (const Change* change : changes) {
    if (change->p_value) chances.push_back(*change->p_value);
  }
  std::ranges::sort(chances);
  const auto limit = [&](std::size_t rank) { return kSignificanceLevel * rank / chances.size(); };
  std::size_t passed = chances.size();
  while (passed > 0 && chances[passed - 1] >= limit(passed)) --passed;
  for (Change* change : changes) {
    if (change->p_value) change->significant = *change->p_value < limit(passed);
  }
}

}  // namespace spent::profile::diff
