#include "terminal/profile/stack_chart.h"

#include <algorithm>

#include "terminal/profile/panes.h"
#include "terminal/ui/flame.h"
#include "views/profile/columns.h"

namespace spent::terminal {

StackChart::StackChart(const profile::Profile& profile, const std::vector<profile::NodeId>& stacks)
    : columns_(stacks.size()), shared_(stacks.size()) {
  const auto in_common = [](const std::vector<Level>& one, const std::vector<Level>& other) -> std::size_t {
    return std::ranges::mismatch(one, other, {}, &Level::function, &Level::function).in1 - one.begin();
  };
  const std::vector<Level>* first = nullptr;
  std::size_t common = 0;
  for (std::size_t column = 0; column < stacks.size(); ++column) {
    std::vector<Level>& levels = columns_[column];
    for (profile::NodeId node = stacks[column]; node.valid() && node != profile::kRoot;
         node = profile.tree.parent(node)) {
      const profile::FunctionId function = profile.symbols[profile.tree.frame(node)].function;
      if (function.valid()) levels.push_back({node, function});
    }
    std::ranges::reverse(levels);
    if (column > 0) shared_[column] = in_common(levels, columns_[column - 1]);
    if (levels.empty()) continue;
    common = first == nullptr ? levels.size() : std::min(common, in_common(levels, *first));
    if (first == nullptr) first = &levels;
  }
  shared_level_ = common - std::min<std::size_t>(common, 1);
}

profile::NodeId StackChart::node(std::size_t column, std::size_t level) const {
  const std::vector<Level>& levels = columns_[column];
  return levels.empty() ? profile::NodeId() : levels[std::min(level, levels.size() - 1)].node;
}

void StackChart::draw(const Area& area, ProfileModel& model, const Search& search, std::size_t top,
                      std::size_t column, std::optional<std::size_t> level) const {
  const profile::FunctionId selected = model.function();
  for (int row = 0; row < area.height; ++row) {
    const std::size_t here = top + row;
    for (std::size_t first = 0, end = 1; first < columns_.size(); first = end++) {
      if (here >= depth(first)) continue;
      while (end < columns_.size() && shared_[end] > here) ++end;
      const profile::FunctionId function = columns_[first][here].function;
      draw_frame(area.rows(row, 1).columns(static_cast<int>(first), static_cast<int>(end - first)),
                 {views::shown_name(model.symbols(), function), "",
                  !search.empty() && model.matches(search, function) ? Paint::match
                  : !level && function == selected                   ? Paint::selected
                                                   : frame_paint(model.symbols(), function)},
                 level == here && column >= first && column < end);
    }
  }
}

}  // namespace spent::terminal
