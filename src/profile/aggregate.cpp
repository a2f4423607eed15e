#include "profile/aggregate.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace spent::profile {
namespace {

/// A group's peak is its largest sum within one census.
void add_peaks(const Profile& profile, const Metric& metric, const Groups& groups, std::vector<Cost>& costs) {
  const std::vector<std::uint32_t> owner = owners(profile, groups);
  bool shared = false;
  for (std::size_t node = 0; node < owner.size(); ++node) {
    if (owner[node] != Groups::kNone && metric.self[node] != 0)
      shared |= std::exchange(costs[owner[node]].self, metric.self[node]) != 0;
  }
  if (!shared) return;  // Each group is one band, whose peak is known.

  const Censuses& censuses = profile.censuses;
  std::vector<double> sums(groups.keys.size());
  std::size_t first = 0;
  for (const std::size_t end : censuses.ends) {
    for (std::size_t reading = first; reading < end; ++reading) {
      const std::uint32_t group = owner[censuses.bands[reading]];
      if (group == Groups::kNone) continue;
      sums[group] += censuses.bytes[reading];
      costs[group].self = std::max(costs[group].self, sums[group]);
    }
    for (; first < end; ++first) {
      if (const std::uint32_t group = owner[censuses.bands[first]]; group != Groups::kNone) sums[group] = 0;
    }
  }
}

std::vector<Cost> costs_by_track(const Sums& sums, const Metric& metric) {
  const std::vector<double>& totals = sums.track_totals(metric);
  if (totals.empty()) throw Error(fmt::format("the {} is of all tracks at once", visible(metric.heading())));
  const bool stated = totals.size() == 1 || !metric.stated.track_totals.empty();
  const bool estimated = metric.is_estimate(stated ? Basis::stated : Basis::sum_of_nodes);
  std::vector<Cost> costs;
  costs.reserve(totals.size());
  for (const double total : totals) costs.push_back({total, total, estimated, estimated});
  return costs;
}

void add_selves(const Sums& sums, const Metric& metric, const Groups& groups, std::vector<Cost>& costs) {
  const Profile& profile = sums.profile();
  const auto add = [&](const std::vector<std::uint32_t>& owner, const std::vector<double>& selves) {
    for (std::size_t index = 0; index < owner.size(); ++index) {
      if (owner[index] != Groups::kNone) costs[owner[index]].self += selves[index];
    }
  };
  if (callers_inherit(profile, groups) && !profile.only_table && metric.stated.frame_selves.empty())
    return add(owners(profile, groups), metric.self);
  add(groups.of_frame, sums.frame_selves(metric));
}

bool states_totals(const Stated& stated, const Groups& groups) {
  return (groups.grouping == Grouping::function && !stated.function_totals.empty()) ||
         (groups.grouping == Grouping::line && !stated.line_totals.empty());
}

void mark_estimates(const Profile& profile, const Metric& metric, const Groups& groups,
                    std::vector<Cost>& costs) {
  const bool from_nodes =
      metric.adding == Adding::sum && !profile.only_table && !states_totals(metric.stated, groups);
  std::vector<std::uint32_t> nodes(costs.size());
  if (from_nodes && metric.is_estimate(Basis::sum_of_nodes) != metric.is_estimate(Basis::one_node)) {
    for (NodeId node(1); node < profile.tree.size(); node = NodeId(node + 1)) {
      if (const std::uint32_t group = groups.of_frame[profile.tree.frame(node)]; group != Groups::kNone)
        ++nodes[group];
    }
  }
  for (std::size_t group = 0; group < costs.size(); ++group) {
    const Basis basis = nodes[group] > 1 ? Basis::sum_of_nodes : Basis::one_node;
    costs[group].estimated = metric.is_estimate(from_nodes ? basis : Basis::stated);
    costs[group].self_estimated = costs[group].estimated && metric.accuracy != Accuracy::tree_estimated;
  }
}

void add_table_totals(const Metric& metric, const Groups& groups, std::vector<Cost>& costs) {
  const std::vector<double>& totals = metric.table.totals.empty() ? metric.table.selves : metric.table.totals;
  for (std::size_t frame = 0; frame < totals.size(); ++frame) {
    if (groups.of_frame[frame] != Groups::kNone) costs[groups.of_frame[frame]].total += totals[frame];
  }
}

/// Adds the total of each node that has no ancestor in the same group.
void add_totals(const Sums& sums, const Metric& metric, const Groups& groups, std::vector<Cost>& costs) {
  struct Tally {
    std::array<double, 2> totals{};  ///< Of inner and of outermost nodes: a branch would be mispredicted.
    std::size_t covered = 0;         ///< The places before this one are below a node that has been counted.
  };
  std::vector<Tally> tallies(costs.size());
  const std::vector<FrameId>& frames = sums.profile().tree.frames();
  const std::vector<double>& totals = sums.node_totals(metric);
  const Nesting& nesting = sums.nesting();
  for (std::size_t place = 1, end = frames.size(); place < end; ++place) {
    const NodeId node = nesting.node_at(place);
    const std::uint32_t group = groups.of_frame[frames[node]];
    if (group == Groups::kNone) continue;
    Tally& tally = tallies[group];
    tally.totals[place >= tally.covered ? 1 : 0] += totals[node];
    tally.covered = std::max(tally.covered, place + nesting.size_of(node));
  }
  for (std::size_t group = 0; group < costs.size(); ++group) costs[group].total = tallies[group].totals[1];
}

void take_stated_totals(const Profile& profile, const Stated& stated, const Groups& groups,
                        std::vector<Cost>& costs) {
  if (groups.grouping == Grouping::function) {
    for (const auto& [function, total] : stated.function_totals) costs[function].total = total;
    return;
  }
  for (std::size_t frame = 0; frame < groups.of_frame.size(); ++frame) {
    const auto found = stated.line_totals.find(profile.symbols.frames()[frame].range);
    if (found != stated.line_totals.end()) costs[groups.of_frame[frame]].total = found->second;
  }
}

}  // namespace

double without_noise(double value) { return std::abs(value) < 1e6 ? std::round(value * 1e9) / 1e9 : value; }

std::vector<Cost> group_selves(const Sums& sums, const Metric& metric, const Groups& groups) {
  const Profile& profile = sums.profile();
  if (profile.only_table != groups.grouping) profile.require_stacks();
  if (groups.grouping == Grouping::track) return costs_by_track(sums, metric);
  std::vector<Cost> costs(groups.keys.size());
  if (metric.adding == Adding::peak) {
    add_peaks(profile, metric, groups, costs);
  } else {
    add_selves(sums, metric, groups, costs);
  }
  mark_estimates(profile, metric, groups, costs);
  for (Cost& cost : costs) cost.self = without_noise(cost.self);
  return costs;
}

std::vector<Cost> group_costs(const Sums& sums, const Metric& metric, const Groups& groups) {
  std::vector<Cost> costs = group_selves(sums, metric, groups);
  if (groups.grouping == Grouping::track) return costs;
  if (metric.adding != Adding::sum) {
    for (Cost& cost : costs) cost.total = cost.self;
    return costs;
  }
  if (states_totals(metric.stated, groups)) {
    take_stated_totals(sums.profile(), metric.stated, groups, costs);
  } else if (sums.profile().only_table) {
    add_table_totals(metric, groups, costs);
  } else {
    add_totals(sums, metric, groups, costs);
  }
  for (Cost& cost : costs)
    cost.total =
        without_noise(metric.stated.frame_selves.empty() ? cost.total : std::max(cost.total, cost.self));
  return costs;
}

std::vector<double> frame_selves(const Profile& profile, const Metric& metric) {
  if (profile.only_table) return metric.table.selves;
  std::vector<double> selves(profile.symbols.frames().size());
  for (std::size_t node = 1; node < profile.tree.size(); ++node) {
    selves[profile.tree.frame(NodeId(node))] += metric.self[node];
  }
  for (const auto& [frame, self] : metric.stated.frame_selves) selves[frame] = self;
  return selves;
}

std::vector<double> node_totals(const Profile& profile, const Metric& metric) {
  profile.require_stacks();
  if (!metric.stated.node_totals.empty()) return metric.stated.node_totals;
  return metric.adding == Adding::sum ? subtree_sums(profile.tree.parents(), metric.self) : metric.self;
}

std::vector<Row> rows_with_cost(const Sums& sums, const Metric& metric, Grouping grouping) {
  const std::vector<Cost>& costs = sums.group_costs(metric, grouping);
  const std::vector<Groups::Key>& keys = sums.groups(grouping).keys;
  std::vector<Row> rows;
  rows.reserve(costs.size());
  for (std::uint32_t group = 0; group < costs.size(); ++group) {
    const Groups::Key& key = keys[group];
    if (key.function.valid() && sums.profile().symbols[key.function].kind == Kind::call_site) continue;
    // A track that did nothing is worth knowing of.
    if (costs[group].self != 0 || costs[group].total != 0 || grouping == Grouping::track)
      rows.push_back({key, costs[group], group});
  }
  return rows;
}

void keep_largest(const Profile& profile, std::vector<Row>& rows, Order order, std::size_t limit) {
  const auto first = order == Order::self ? &Row::self : &Row::total;
  const auto second = order == Order::self ? &Row::total : &Row::self;
  // Ties go by name, not by id, so that the order of a file's records does not show.
  const auto before = [&](const Row& a, const Row& b) {
    for (const auto figure : {first, second}) {
      if (std::abs(a.*figure) != std::abs(b.*figure)) return std::abs(a.*figure) > std::abs(b.*figure);
    }
    if (const int names = a.name.compare(b.name); names != 0) return names < 0;
    return std::tuple(a.module, profile.symbols[a.file], a.line, a.group) <
           std::tuple(b.module, profile.symbols[b.file], b.line, b.group);
  };
  if (limit == 0 || limit >= rows.size()) return void(std::ranges::sort(rows, before));
  std::ranges::partial_sort(rows, rows.begin() + static_cast<std::ptrdiff_t>(limit), before);
  rows.resize(limit);
}

std::vector<Row> top_rows(const Sums& sums, const Metric& metric, Grouping grouping, Order order,
                          std::size_t limit) {
  std::vector<Row> rows = rows_with_cost(sums, metric, grouping);
  keep_largest(sums.profile(), rows, order, limit);
  return rows;
}

void EventStatistics::add(double value) {
  minimum = count == 0 ? value : std::min(minimum, value);
  maximum = count == 0 ? value : std::max(maximum, value);
  sum += value;
  ++count;
}

std::vector<EventStatistics> event_statistics(const Profile& profile, const Metric& metric,
                                              const Groups& groups) {
  if (!profile.timeline.holds_events) return {};
  const std::vector<std::uint32_t> owner = owners(profile, groups);
  const bool by_track = groups.grouping == Grouping::track;
  std::vector<EventStatistics> statistics(groups.keys.size());
  // The first metric times every event. A later one may be of some stacks only, and gives the others 0.
  const bool of_all = &metric == profile.metrics.data();
  for (std::size_t event = 0; event < metric.per_sample.size(); ++event) {
    const NodeId node = profile.timeline.nodes[event];
    const std::uint32_t group = by_track ? std::uint32_t(profile.timeline.track(event)) : owner[node];
    if (group == Groups::kNone || (!of_all && metric.self[node] == 0)) continue;
    statistics[group].add(metric.per_sample[event]);
  }
  return statistics;
}

}  // namespace spent::profile
