#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

/// Telling change from noise. docs/diff.md has the method.
namespace spent::profile::diff {

/// The chance of calling noise a change, in either direction.
constexpr double kSignificanceLevel = 0.05;

/// How much runs of one program differ on a busy machine: a standard deviation, as a fraction of the figure.
constexpr double kTimeVariation = 0.2;
/// Wall time also counts the wait for a core.
constexpr double kWallTimeVariation = 0.35;

/// Repeated measurements of one quantity.
struct Spread {
  double count = 0;
  double mean = 0;
  double squares = 0;  ///< Of the distances from the mean, summed.

  static Spread of(std::span<const double> values);
  void add(double value);
  /// With zeros added until there are this many measurements.
  Spread padded_to(double total_count) const;
  double variance() const { return count > 1 ? squares / (count - 1) : 0; }
};

/// One figure over the runs of both sides.
struct Figures {
  Spread before;
  Spread after;
  Spread differences;  ///< Of the first runs of each side, the second runs, and so on; empty if unpaired.

  static Figures of(std::span<const double> old_values, std::span<const double> new_values);
};

/// The order in which the runs were made.
enum class Sequence : std::uint8_t {
  unknown,
  in_turn,    ///< Old and new alternate, so the runs of a pair had the same load beside them.
  in_blocks,  ///< All of one side came first, so the load may have changed between the sides.
};

/// What is known of the noise in a pair of figures, besides their own spread.
struct Noise {
  /// What one more sample would add to each side's mean; 0 if that side is not sampled.
  double old_sample = 0;
  double new_sample = 0;
  /// The times of a benchmark's other runs: a figure is taken to vary by the same proportion.
  Spread old_times;
  Spread new_times;
  double variation = 0;  ///< What to allow between runs; 0 if the machine's load does not matter.
  Sequence sequence = Sequence::unknown;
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
  /// The chance that counts when many rows are tested. Empty too for a row of too few samples to ever pass.
  std::optional<double> p_among_rows;

  double difference() const { return after - before; }
  /// As a fraction of the old figure; nothing if that is 0.
  std::optional<double> relative() const;
  /// Takes the mark off a change that does not pass a cutoff_among().
  void hold_to(double cutoff);
};

Change compare(const Figures& figures, const Noise& noise);
/// The largest difference that compare() would put down to noise.
std::optional<double> margin(const Figures& figures, const Noise& noise);

/// Among many changes some look significant by chance. Gives the chance below which Benjamini and
/// Hochberg's procedure takes one as real.
double cutoff_among(std::vector<double> chances);

/// Whether two lists of the same length rise and fall together by more than chance would have it.
bool move_together(const Figures& figures);

/// The chance that Student's t is further from 0 than `t`. Infinite degrees give the normal distribution.
double two_sided_tail(double t, double degrees);

}  // namespace spent::profile::diff
