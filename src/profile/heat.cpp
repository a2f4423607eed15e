#include "profile/heat.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "profile/aggregate.h"
#include "profile/covered_sums.h"

namespace spent::profile {
namespace {

using Position = std::tuple<std::size_t, std::uint32_t, std::uint32_t>;  ///< File, line, column.

Position start_of(const Range& range) { return {range.file, range.line, std::max(range.column, 1U)}; }

Position end_of(const Range& range) {
  const Position end = range.has_columns() ? Position(range.file, range.end_line, range.end_column)
                                           : Position(range.file, range.line + 1, 1);
  return std::max(end, start_of(range));
}

Groups group_by_range(const Profile& profile) {
  Groups groups{.grouping = Grouping::line};
  groups.keys.resize(profile.symbols.ranges().size());
  for (const Frame& frame : profile.symbols.frames()) {
    groups.of_frame.push_back(frame.range.valid() ? std::uint32_t(frame.range) : Groups::kNone);
  }
  return groups;
}

using Covered =
    std::vector<std::pair<std::size_t, std::size_t>>;  ///< For each range, its first and end piece.

/// For each piece, the sum of value(range) over the ranges that cover it.
template <class ValueOf>
std::vector<double> sums_of_ranges(const Covered& covered, std::size_t pieces, ValueOf value) {
  CoveredSums sums(pieces);
  for (std::size_t range = 0; range < covered.size(); ++range) {
    sums.cover(covered[range].first, covered[range].second);
    sums.add_to_covered(value(range));
    sums.uncover(covered[range].first, covered[range].second);
  }
  return std::move(sums).sums();
}

/// What each node adds to the totals of its callers. Rounded totals are not the sums of the self costs.
std::vector<double> own_shares(const Profile& profile, const Metric& metric) {
  const std::vector<double>& totals = metric.stated.node_totals;
  if (totals.empty()) return metric.self;
  std::vector<double> own = totals;
  for (NodeId node(1); node < own.size(); node = NodeId(node + 1))
    own[profile.tree.parent(node)] -= totals[node];
  return own;
}

/// For each piece, the cost of the stacks with a range that covers it. One with several counts once.
std::vector<double> sums_of_stacks(const Profile& profile, const Metric& metric, const Covered& covered,
                                   std::size_t pieces) {
  const std::vector<double> own = own_shares(profile, metric);
  CoveredSums sums(pieces);
  const auto pieces_of = [&](NodeId node) {
    const RangeId range = profile.symbols[profile.tree.frame(node)].range;
    return range.valid() ? covered[range] : Covered::value_type();
  };
  walk(
      profile.tree.parents(),
      [&](NodeId node) {
        sums.cover(pieces_of(node).first, pieces_of(node).second);
        sums.add_to_covered(own[node]);
      },
      [&](NodeId node) { sums.uncover(pieces_of(node).first, pieces_of(node).second); });
  return std::move(sums).sums();
}

}  // namespace

std::vector<Piece> heat_pieces(const Sums& all, const Metric& metric) {
  const Profile& profile = all.profile();
  const std::vector<Range>& ranges = profile.symbols.ranges();
  std::vector<Position> cuts;
  for (const Range& range : ranges) {
    if (start_of(range) != end_of(range)) cuts.insert(cuts.end(), {start_of(range), end_of(range)});
  }
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

  if (cuts.empty()) return {};
  const auto piece_at = [&](Position at) { return std::ranges::lower_bound(cuts, at) - cuts.begin(); };
  Covered covered;
  covered.reserve(ranges.size());
  for (const Range& range : ranges) covered.emplace_back(piece_at(start_of(range)), piece_at(end_of(range)));
  const std::vector<Cost> costs = group_costs(all, metric, group_by_range(profile));
  const auto sums = [&](auto value) { return sums_of_ranges(covered, cuts.size(), value); };
  const std::vector<double> layers = sums([](std::size_t /*range*/) { return 1; });
  const std::vector<double> selves = sums([&](std::size_t range) { return costs[range].self; });
  const std::vector<double> totals = sums([&](std::size_t range) { return costs[range].total; });
  const bool overlap = metric.adding == Adding::sum && std::ranges::max(layers) > 1;
  const std::vector<double> shared =
      overlap ? sums_of_stacks(profile, metric, covered, cuts.size()) : std::vector<double>();

  std::vector<Piece> pieces;
  for (std::size_t cut = 0; cut + 1 < cuts.size(); ++cut) {
    if (layers[cut] == 0) continue;
    double total = overlap && layers[cut] > 1 ? shared[cut] : totals[cut];
    if (!metric.stated.frame_selves.empty()) total = std::max(total, selves[cut]);
    const auto [file, line, column] = cuts[cut];
    pieces.push_back({{FileId(file), line, column, std::get<1>(cuts[cut + 1]), std::get<2>(cuts[cut + 1])},
                      without_noise(selves[cut]),
                      without_noise(total)});
  }
  return pieces;
}

std::size_t offset_of_column(std::string_view line, std::uint32_t column, ColumnUnit unit) {
  constexpr std::uint32_t kTab = 8;
  std::size_t offset = 0;
  for (std::uint32_t at = 1; offset < line.size(); ++offset) {
    if (unit == ColumnUnit::code_points && !starts_code_point(line[offset])) continue;
    if (at >= column) break;
    at = line[offset] == '\t' ? (at - 1) / kTab * kTab + kTab + 1 : at + 1;
  }
  return offset;
}

}  // namespace spent::profile
