#include "profile/heat.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "profile/aggregate.h"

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

/// Where several ranges cover a piece, a stack with more than one of them must count once.
void total_shared_pieces(const Profile& profile, const Metric& metric, const Covered& covered,
                         std::vector<Piece>& pieces) {
  const std::vector<double> totals = node_totals(profile, metric);
  std::vector<std::uint32_t> open(pieces.size());
  std::vector<double> sums(pieces.size());
  const auto for_pieces = [&](NodeId node, const auto& visit) {
    const RangeId range = profile.symbols[profile.tree.frame(node)].range;
    if (!range.valid()) return;
    for (std::size_t piece = covered[range].first; piece < covered[range].second; ++piece) visit(piece);
  };
  walk(
      profile.tree.parents(),
      [&](NodeId node) {
        for_pieces(node, [&](std::size_t piece) { sums[piece] += open[piece]++ == 0 ? totals[node] : 0; });
      },
      [&](NodeId node) { for_pieces(node, [&](std::size_t piece) { --open[piece]; }); });
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    if (pieces[piece].covering.size() < 2) continue;
    pieces[piece].total =
        metric.stated.frame_selves.empty() ? sums[piece] : std::max(sums[piece], pieces[piece].self);
  }
}

}  // namespace

std::vector<Piece> heat_pieces(const Profile& profile, const Metric& metric) {
  const std::vector<Range>& ranges = profile.symbols.ranges();
  std::vector<Position> cuts;
  for (const Range& range : ranges) {
    if (start_of(range) != end_of(range)) cuts.insert(cuts.end(), {start_of(range), end_of(range)});
  }
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

  std::vector<Piece> pieces;
  for (std::size_t cut = 0; cut + 1 < cuts.size(); ++cut) {
    const auto [file, line, column] = cuts[cut];
    pieces.push_back({{FileId(file), line, column, std::get<1>(cuts[cut + 1]), std::get<2>(cuts[cut + 1])}});
  }
  const std::vector<Cost> costs = group_costs(profile, metric, group_by_range(profile));
  const auto piece_at = [&](Position at) { return std::ranges::lower_bound(cuts, at) - cuts.begin(); };
  Covered covered;
  for (RangeId range(0); range < ranges.size(); range = RangeId(range + 1)) {
    const auto [first, end] =
        covered.emplace_back(piece_at(start_of(ranges[range])), piece_at(end_of(ranges[range])));
    for (std::size_t piece = first; piece < end; ++piece) {
      pieces[piece].covering.push_back(range);
      pieces[piece].self += costs[range].self;
      pieces[piece].total += costs[range].total;
    }
  }
  if (metric.adding == Adding::sum) total_shared_pieces(profile, metric, covered, pieces);
  std::erase_if(pieces, [](const Piece& piece) { return piece.covering.empty(); });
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
