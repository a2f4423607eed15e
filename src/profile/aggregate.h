#pragma once

#include <vector>

#include "profile/sums.h"

namespace spent::profile {

enum class Order : std::uint8_t { self, total };

/// One for each of the groups' keys. Throws Error if they are tracks, and the metric is not known by track.
std::vector<Cost> group_costs(const Sums& sums, const Metric& metric, const Groups& groups);
/// The same without the totals, which take most of the time.
std::vector<Cost> group_selves(const Sums& sums, const Metric& metric, const Groups& groups);

/// For each frame, its own cost: as stated, or else the sum over its nodes.
std::vector<double> frame_selves(const Profile& profile, const Metric& metric);

/// For each node, its cost with that of its descendants (for a self-only metric, without).
std::vector<double> node_totals(const Profile& profile, const Metric& metric);

struct Row : Groups::Key, Cost {
  std::uint32_t group = 0;
};
/// The groups that cost anything, or all tracks, in no order. Call sites are not functions and are left out.
std::vector<Row> rows_with_cost(const Sums& sums, const Metric& metric, Grouping grouping);
/// Puts the largest first, and drops those beyond `limit` unless that is 0.
void keep_largest(const Profile& profile, std::vector<Row>& rows, Order order, std::size_t limit = 0);
/// Those two in one.
std::vector<Row> top_rows(const Sums& sums, const Metric& metric, Grouping grouping, Order order,
                          std::size_t limit = 0);

struct EventStatistics {
  double count = 0;
  double sum = 0;
  double minimum = 0;
  double maximum = 0;

  void add(double value);
};
/// For each group, over the events that are its self cost. Empty unless the timeline holds events.
std::vector<EventStatistics> event_statistics(const Profile& profile, const Metric& metric,
                                              const Groups& groups);

/// Adding tenths leaves binary noise, such as 33.300000000000004.
double without_noise(double value);

}  // namespace spent::profile
