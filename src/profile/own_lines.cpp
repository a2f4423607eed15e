#include "profile/own_lines.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace spent::profile {

bool mixes_own_and_library_lines(const Profile& profile) {
  const std::vector<Range>& ranges = profile.symbols.ranges();
  const auto in_library = [&](const Range& range) { return profile.symbols.is_library(range.file); };
  return std::ranges::any_of(ranges, in_library) && !std::ranges::all_of(ranges, in_library);
}

std::vector<Row> own_lines(const Profile& profile, const Metric& metric) {
  profile.require_stacks();
  const Groups lines = group_frames(profile, Grouping::line);
  const bool estimated = metric.is_estimate(Basis::sum_of_nodes);
  std::vector<Row> rows;
  rows.reserve(lines.keys.size());
  for (std::uint32_t line = 0; line < lines.keys.size(); ++line)
    rows.push_back({lines.keys[line], {.self_estimated = estimated}, line});

  std::vector<std::uint32_t> owner(profile.tree.size(), Groups::kNone);
  for (NodeId node(1); node < owner.size(); node = NodeId(node + 1)) {
    const std::uint32_t line = lines.of_frame[profile.tree.frame(node)];
    const bool own = line != Groups::kNone && !profile.symbols.is_library(lines.keys[line].file);
    owner[node] = own ? line : owner[profile.tree.parent(node)];
    if (owner[node] != Groups::kNone) rows[owner[node]].self += metric.self[node];
  }
  std::erase_if(rows, [](const Row& row) { return row.self == 0; });
  std::ranges::sort(rows, {}, [&](const Row& row) {
    return std::tuple(-std::abs(row.self), profile.symbols[row.file], row.line);
  });
  return rows;
}

}  // namespace spent::profile
