#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/columns.h"
#include "profile/estimates.h"
#include "profile/sample_values.h"
#include "profile/stack_tree.h"
#include "profile/track.h"

namespace spent::profile {

/// What a metric measures. Its reader says so, and no other code guesses it from a name.
enum class Role : std::uint8_t {
  other,
  cpu_time,
  wall_time,
  time,     ///< By a clock that the file does not name, or the durations of events.
  samples,  ///< Counts random samples, so its total sets the margin of error.
  work,     ///< Grows with CPU time, in another unit: instructions, cycles.
  allocation,
  live_memory,
  count,
  idle,  ///< The time of other cores that waited for a stack.
  held,  ///< CPU time and idle time together.
};
std::string_view role_name(Role role);

enum class Adding : std::uint8_t {
  sum,        ///< Ticks, bytes.
  self_only,  ///< Entries: a caller's total does not include its callees'.
  peak,       ///< Live heap: a group's value is its largest sum within one census.
};

/// What a profile that keeps only a table has in place of stacks. Both are by frame.
struct FrameCosts {
  std::vector<double> selves;
  /// The cost of the stacks in which the frame is the outermost of its row. Empty if it is the self cost.
  std::vector<double> totals;
};

struct Metric {
  std::string name;  ///< What programs and options call it.
  std::string unit;
  Role role = Role::other;
  Adding adding = Adding::sum;
  Accuracy accuracy = Accuracy::exact;
  std::string label;         ///< What people call it, if not its name.
  std::vector<double> self;  ///< For each node, once the profile is finished.
  SampleValues per_sample;   ///< For each entry of the timeline, or empty.
  /// With several tracks: the part of `self` that `per_sample` does not hold, in any order.
  std::vector<TrackCost> by_track;
  FrameCosts table;  ///< Empty unless the profile keeps only a table.
  Stated stated;

  void add(NodeId node, double value) { item_at(self, node) += value; }
  /// For a cost of a track that is not on the timeline.
  void add(TrackId track, NodeId node, double value) {
    add(node, value);
    by_track.push_back({track, node, value});
  }
  /// Multiplies every figure.
  void scale(double factor);
  /// What shares are taken of. Where there are negative costs, as among differences, their sizes count.
  double total() const;
  /// The sum of the self costs, with their signs.
  double net() const;
  bool has_negative_costs() const;
  bool is_estimate(Basis basis) const { return profile::is_estimate(accuracy, basis); }
  /// The label, or else the name in words.
  std::string heading() const;
  /// Whether it is time by any clock, in a unit of time.
  bool is_time() const;
};

}  // namespace spent::profile
