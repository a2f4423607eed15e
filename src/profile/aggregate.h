#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace spent::profile {

enum class Order : std::uint8_t { self, total };

/// Which group each frame belongs to. Views point into the profile.
struct Groups {
  struct Key {
    std::string_view name;  ///< Of the function, file, module or track; empty for a line.
    std::string_view module;
    FileId file;
    std::uint32_t line = 0;
    FunctionId function;
  };
  static constexpr std::uint32_t kNone = UINT32_MAX;

  Grouping grouping = Grouping::function;
  std::vector<Key> keys;                ///< By function or track, the index is its id.
  std::vector<std::uint32_t> of_frame;  ///< An index into keys, or kNone.
};
Groups group_frames(const Profile& profile, Grouping grouping);

struct Cost {
  double self = 0;
  double total = 0;        ///< Counts a recursive group once for each stack.
  bool estimated = false;  ///< Of the total.
  bool self_estimated = false;
};
/// One for each of the groups' keys. Throws Error if they are tracks, and the metric is not known by track.
std::vector<Cost> group_costs(const Profile& profile, const Metric& metric, const Groups& groups);

/// Just the self costs, of a metric that is no peak, by any grouping but tracks.
std::vector<double> group_selves(const Profile& profile, const Metric& metric, const Groups& groups);

/// For each frame, its own cost: as stated, or else the sum over its nodes.
std::vector<double> frame_selves(const Profile& profile, const Metric& metric);

/// For each node, the group whose self cost it is, or Groups::kNone.
std::vector<std::uint32_t> owners(const Profile& profile, const Groups& groups);

/// Adds each node's value to all its ancestors'.
std::vector<double> subtree_sums(const std::vector<NodeId>& parents, std::vector<double> values);
/// For each node, its cost with that of its descendants (for a self-only metric, without).
std::vector<double> node_totals(const Profile& profile, const Metric& metric);

struct Row : Groups::Key, Cost {
  std::uint32_t group = 0;
};
/// The groups that cost anything, or all tracks, largest first. Call sites are not functions and are left
/// out.
std::vector<Row> top_rows(const Profile& profile, const Metric& metric, const Groups& groups, Order order);
std::vector<Row> top_rows(const Profile& profile, const Metric& metric, Grouping grouping, Order order);

/// "grow", "model.R:14": a group as people name it.
std::string label(const Profile& profile, const Groups::Key& key);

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
