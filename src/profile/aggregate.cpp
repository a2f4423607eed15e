#include "profile/aggregate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "profile/tracks.h"

namespace spent::profile {
namespace {

std::optional<Groups::Key> key_of(const Symbols& symbols, const Frame& frame, Grouping grouping) {
  const Function function = frame.function.valid() ? symbols[frame.function] : Function();
  const Range range = frame.range.valid() ? symbols[frame.range] : Range();
  if (grouping == Grouping::line && frame.range.valid())
    return Groups::Key{.file = range.file, .line = range.line};
  if (const FileId file = frame.range.valid() ? range.file : function.file;
      grouping == Grouping::file && file.valid()) {
    return Groups::Key{.name = symbols[file], .file = file};
  }
  if (grouping == Grouping::module && !function.module.empty()) {
    return Groups::Key{.name = function.module, .module = function.module};
  }
  return std::nullopt;
}

/// A group's peak is its largest sum within one census. Bands have no callees, so self is total.
std::vector<Cost> peak_costs(const Profile& profile, const Groups& groups) {
  const Censuses& censuses = profile.censuses;
  const std::vector<std::uint32_t> owner = owners(profile, groups);
  std::vector<Cost> costs(groups.keys.size());
  std::vector<double> sums(groups.keys.size());
  std::size_t first = 0;
  for (const std::size_t end : censuses.ends) {
    for (std::size_t reading = first; reading < end; ++reading) {
      const std::uint32_t group = owner[censuses.bands[reading]];
      if (group == Groups::kNone) continue;
      sums[group] += censuses.bytes[reading];
      costs[group].total = costs[group].self = std::max(costs[group].self, sums[group]);
    }
    for (; first < end; ++first) {
      if (const std::uint32_t group = owner[censuses.bands[first]]; group != Groups::kNone) sums[group] = 0;
    }
  }
  return costs;
}

std::vector<Cost> costs_by_track(const Profile& profile, const Metric& metric) {
  const std::vector<double> totals = track_totals(profile, metric);
  if (totals.empty()) throw Error(fmt::format("the {} is of all tracks at once", visible(metric.heading())));
  const bool stated = totals.size() == 1 || !metric.stated.track_totals.empty();
  const bool estimated = metric.is_estimate(stated ? Basis::stated : Basis::sum_of_nodes);
  std::vector<Cost> costs;
  costs.reserve(totals.size());
  for (const double total : totals) costs.push_back({total, total, estimated, estimated});
  return costs;
}

void add_table_totals(const Metric& metric, const Groups& groups, std::vector<Cost>& costs) {
  const std::vector<double>& totals = metric.table.totals.empty() ? metric.table.selves : metric.table.totals;
  for (std::size_t frame = 0; frame < totals.size(); ++frame) {
    if (groups.of_frame[frame] != Groups::kNone) costs[groups.of_frame[frame]].total += totals[frame];
  }
}

/// Adds the total of each node that has no ancestor in the same group.
void add_totals(const Profile& profile, const Metric& metric, const Groups& groups,
                std::vector<Cost>& costs) {
  if (profile.only_table) return add_table_totals(metric, groups, costs);
  const std::vector<double> totals = node_totals(profile, metric);
  std::vector<std::uint32_t> open(costs.size());
  std::vector<std::uint32_t> nodes(costs.size());
  const auto group_of = [&](NodeId node) { return groups.of_frame[profile.tree.frame(node)]; };
  walk(
      profile.tree.parents(),
      [&](NodeId node) {
        const std::uint32_t group = group_of(node);
        if (group == Groups::kNone) return;
        if (open[group]++ == 0) costs[group].total += totals[node];
        ++nodes[group];
      },
      [&](NodeId node) {
        if (const std::uint32_t group = group_of(node); group != Groups::kNone) --open[group];
      });
  for (std::size_t group = 0; group < costs.size(); ++group)
    costs[group].estimated = metric.is_estimate(nodes[group] > 1 ? Basis::sum_of_nodes : Basis::one_node);
}

/// False if the metric states no totals for this grouping.
bool take_stated_totals(const Profile& profile, const Stated& stated, const Groups& groups,
                        std::vector<Cost>& costs) {
  if (groups.grouping == Grouping::function && !stated.function_totals.empty()) {
    for (const auto& [function, total] : stated.function_totals) costs[function].total = total;
    return true;
  }
  if (groups.grouping != Grouping::line || stated.line_totals.empty()) return false;
  for (std::size_t frame = 0; frame < groups.of_frame.size(); ++frame) {
    const auto found = stated.line_totals.find(profile.symbols.frames()[frame].range);
    if (found != stated.line_totals.end()) costs[groups.of_frame[frame]].total = found->second;
  }
  return true;
}

}  // namespace

double without_noise(double value) { return std::abs(value) < 1e6 ? std::round(value * 1e9) / 1e9 : value; }

Groups group_frames(const Profile& profile, Grouping grouping) {
  const Symbols& symbols = profile.symbols;
  Groups groups{.grouping = grouping};
  if (grouping == Grouping::track) {
    for (const Track& track : profile.tracks) groups.keys.push_back({.name = track.name});
    if (profile.tracks.empty()) groups.keys.push_back({.name = "(whole run)"});
    groups.of_frame.assign(symbols.frames().size(), Groups::kNone);
    return groups;
  }
  groups.of_frame.reserve(symbols.frames().size());
  if (grouping == Grouping::function) {
    for (const Function& function : symbols.functions()) {
      groups.keys.push_back(
          {function.name, function.module, function.file, function.line, FunctionId(groups.keys.size())});
    }
    for (const Frame& frame : symbols.frames()) {
      groups.of_frame.push_back(frame.function.valid() ? std::uint32_t(frame.function) : Groups::kNone);
    }
    return groups;
  }
  absl::flat_hash_map<std::tuple<std::string_view, FileId, std::uint32_t>, std::uint32_t> numbers;
  for (const Frame& frame : symbols.frames()) {
    std::uint32_t group = Groups::kNone;
    if (const auto key = key_of(symbols, frame, grouping)) {
      const auto [entry, added] =
          numbers.try_emplace({key->module, key->file, key->line}, groups.keys.size());
      if (added) groups.keys.push_back(*key);
      group = entry->second;
    }
    groups.of_frame.push_back(group);
  }
  return groups;
}

std::vector<Cost> group_costs(const Profile& profile, const Metric& metric, const Groups& groups) {
  if (profile.only_table != groups.grouping) profile.require_stacks();
  if (groups.grouping == Grouping::track) return costs_by_track(profile, metric);
  std::vector<Cost> costs(groups.keys.size());
  if (metric.adding == Adding::peak) {
    costs = peak_costs(profile, groups);
  } else {
    const std::vector<double> selves = group_selves(profile, metric, groups);
    for (std::size_t group = 0; group < costs.size(); ++group) costs[group].self = selves[group];
    if (metric.adding == Adding::sum && !take_stated_totals(profile, metric.stated, groups, costs))
      add_totals(profile, metric, groups, costs);
  }
  for (Cost& cost : costs) {
    if (metric.adding == Adding::self_only) cost.total = cost.self;
    if (!metric.stated.frame_selves.empty()) cost.total = std::max(cost.total, cost.self);
    const bool estimated = cost.estimated || metric.is_estimate(Basis::stated);
    cost = {without_noise(cost.self), without_noise(cost.total), estimated,
            estimated && metric.accuracy != Accuracy::tree_estimated};
  }
  return costs;
}

std::vector<double> group_selves(const Profile& profile, const Metric& metric, const Groups& groups) {
  const bool by_frame = profile.only_table || !metric.stated.frame_selves.empty();
  const std::vector<double> of_frames = by_frame ? frame_selves(profile, metric) : std::vector<double>();
  const std::vector<std::uint32_t> of_nodes =
      by_frame ? std::vector<std::uint32_t>() : owners(profile, groups);
  const std::vector<double>& selves = by_frame ? of_frames : metric.self;
  const std::vector<std::uint32_t>& owner = by_frame ? groups.of_frame : of_nodes;
  std::vector<double> sums(groups.keys.size());
  for (std::size_t index = 0; index < owner.size(); ++index) {
    if (owner[index] != Groups::kNone) sums[owner[index]] += selves[index];
  }
  return sums;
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

std::vector<std::uint32_t> owners(const Profile& profile, const Groups& groups) {
  profile.require_stacks();
  const bool by_source = groups.grouping == Grouping::line || groups.grouping == Grouping::file;
  const bool inherit = by_source && profile.lines_include_unplaced_callees;
  std::vector<std::uint32_t> owner(profile.tree.size(), Groups::kNone);
  for (NodeId node(1); node < owner.size(); node = NodeId(node + 1)) {
    const std::uint32_t own = groups.of_frame[profile.tree.frame(node)];
    owner[node] = own == Groups::kNone && inherit ? owner[profile.tree.parent(node)] : own;
  }
  return owner;
}

std::vector<double> subtree_sums(const std::vector<NodeId>& parents, std::vector<double> values) {
  for (std::size_t node = parents.size(); node-- > 1;) values[parents[node]] += values[node];
  return values;
}

std::vector<double> node_totals(const Profile& profile, const Metric& metric) {
  profile.require_stacks();
  if (!metric.stated.node_totals.empty()) return metric.stated.node_totals;
  return metric.adding == Adding::sum ? subtree_sums(profile.tree.parents(), metric.self) : metric.self;
}

std::vector<Row> top_rows(const Profile& profile, const Metric& metric, const Groups& groups, Order order) {
  const std::vector<Cost> costs = group_costs(profile, metric, groups);
  std::vector<Row> rows;
  for (std::uint32_t group = 0; group < costs.size(); ++group) {
    const Groups::Key& key = groups.keys[group];
    const bool call_site = key.function.valid() && profile.symbols[key.function].kind == Kind::call_site;
    // A track that did nothing is worth knowing of.
    if (!call_site &&
        (costs[group].self != 0 || costs[group].total != 0 || groups.grouping == Grouping::track))
      rows.push_back({key, costs[group], group});
  }
  const auto rank = [order](const Row& row) {
    const double self = -std::abs(row.self);
    const double total = -std::abs(row.total);
    return order == Order::self ? std::pair(self, total) : std::pair(total, self);
  };
  // Ties go by name, not by id, so that the order of a file's records does not show.
  std::ranges::sort(rows, [&](const Row& a, const Row& b) {
    if (rank(a) != rank(b)) return rank(a) < rank(b);
    return std::tuple(a.name, a.module, profile.symbols[a.file], a.line, a.group) <
           std::tuple(b.name, b.module, profile.symbols[b.file], b.line, b.group);
  });
  return rows;
}

std::vector<Row> top_rows(const Profile& profile, const Metric& metric, Grouping grouping, Order order) {
  return top_rows(profile, metric, group_frames(profile, grouping), order);
}

std::string label(const Profile& profile, const Groups::Key& key) {
  if (key.function.valid() || key.line == 0) return key.name.empty() ? "(unnamed)" : std::string(key.name);
  const std::string_view file = profile.symbols[key.file];
  return fmt::format("{}:{}", file.empty() ? "(console)" : file, key.line);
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
