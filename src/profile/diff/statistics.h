#pragma once

#include <optional>
#include <span>

/// Telling change from noise. docs/diff.md has the method.
namespace spent::profile::diff {

/// The chance of calling noise a change, in either direction.
constexpr double kSignificanceLevel = 0.05;

/// Repeated measurements of one quantity.
struct Spread {
  double count = 0;
  double mean = 0;
  double squares = 0;  ///< Of the distances from the mean, summed.

  static Spread of(std::span<const double> values);
  void add(double value);
  double variance() const { return count > 1 ? squares / (count - 1) : 0; }
};

/// What is known of the noise in a pair of figures, besides their own spread.
struct Noise {
  /// What one more sample would add to each side's mean; 0 if that side is not sampled.
  double old_sample = 0;
  double new_sample = 0;
  /// The times of a benchmark's other runs: a figure is taken to vary by the same proportion.
  Spread old_times;
  Spread new_times;
  bool counted = false;  ///< The same run would give the same figure.
  bool shares = false;   ///< The figures are percentages of their profile.
  double rounding = 0;   ///< A difference up to this says nothing.
};

struct Change {
  double before = 0;
  double after = 0;
  /// The chance of a difference this large from noise alone. Both are empty if the noise is unknown.
  std::optional<double> p_value;
  std::optional<bool> significant;

  double difference() const { return after - before; }
  /// As a fraction of the old figure; nothing if that is 0.
  std::optional<double> relative() const;
};

Change compare(const Spread& before, const Spread& after, const Noise& noise);
/// The largest difference that compare() would put down to noise.
std::optional<double> margin(const Spread& before, const Spread& after, const Noise& noise);

/// Among many changes some look significant by chance. This keeps the mark on those that pass
/// Benjamini and Hochberg's procedure.
void allow_for_multiple_tests(std::span<Change* const> changes);

/// The chance that Student's t is further from 0 than `t`. Infinite degrees give the normal distribution.
double two_sided_tail(double t, double degrees);

}  // namespace spent::profile::diff
