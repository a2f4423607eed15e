#include "profile/own_lines.h"

#include <algorithm>

namespace spent::profile {

bool mixes_own_and_library_lines(const Profile& profile) {
  const std::vector<Range>& ranges = profile.symbols.ranges();
  const auto in_library = [&](const Range& range) { return profile.symbols.is_library(range.file); };
  return std::ranges::any_of(ranges, in_library) && !std::ranges::all_of(ranges, in_library);
}

std::vector<Row> own_lines(const Sums& sums, const Metric& metric, std::size_t limit) {
  const Profile& profile = sums.profile();
  profile.require_stacks();
  const Groups& lines = sums.groups(Grouping::line);
  const bool estimated = metric.is_estimate(Basis::sum_of_nodes);
  // One more than the lines, for what has none of the user's.
  const auto none = static_cast<std::uint32_t>(lines.keys.size());
  std::vector<std::uint32_t> own = lines.of_frame;
  for (std::uint32_t& line : own) {
    if (line == Groups::kNone || profile.symbols.is_library(lines.keys[line].file)) line = none;
  }
  std::vector<double> selves(none + 1);
  std::vector<std::uint32_t> owner(profile.tree.size(), none);
  for (NodeId node(1); node < owner.size(); node = NodeId(node + 1)) {
    const std::uint32_t line = own[profile.tree.frame(node)];
    owner[node] = line == none ? owner[profile.tree.parent(node)] : line;
    selves[owner[node]] += metric.self[node];
  }
  std::vector<Row> rows;
  for (std::uint32_t line = 0; line < none; ++line) {
    if (selves[line] != 0)
      rows.push_back({lines.keys[line], {.self = selves[line], .self_estimated = estimated}, line});
  }
  keep_largest(profile, rows, Order::self, limit);
  return rows;
}

}  // namespace spent::profile
