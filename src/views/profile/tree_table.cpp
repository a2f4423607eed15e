#include "views/profile/tree_table.h"

#include <algorithm>
#include <memory>

#include "base/units.h"
#include "views/profile/columns.h"

namespace spent::views {
namespace {

using profile::TreeNode;

/// The lines that join a node to its ancestors. Past kMostLevels they give way to the depth as a number.
class Guides {
 public:
  explicit Guides(const std::vector<TreeNode>& nodes) : nodes_(nodes), has_younger_(nodes.size()) {
    std::vector<bool> has_child(nodes.size());
    for (std::size_t index = nodes.size(); index-- > 0;) {
      if (!nodes[index].parent) continue;
      has_younger_[index] = has_child[*nodes[index].parent];
      has_child[*nodes[index].parent] = true;
    }
  }

  std::string before(std::size_t index) const {
    const std::uint32_t depth = nodes_[index].depth;
    if (depth > kMostLevels)
      return fmt::format("{:>{}} ", fmt::format("[{}]", depth + 1), 2 * kMostLevels - 1);
    if (depth == 0) return "";
    std::string lines = has_younger_[index] ? "├ " : "└ ";
    for (std::size_t above = *nodes_[index].parent; nodes_[above].parent; above = *nodes_[above].parent) {
      lines.insert(0, has_younger_[above] ? "│ " : "  ");
    }
    return lines;
  }

 private:
  static constexpr std::uint32_t kMostLevels = 20;

  const std::vector<TreeNode>& nodes_;
  std::vector<bool> has_younger_;
};

}  // namespace

Table tree_table(const profile::Profile& profile, const profile::Metric& metric,
                 const std::vector<TreeNode>& nodes, bool inverted) {
  const profile::Symbols& symbols = profile.symbols;
  const auto function = [&](std::size_t row) -> const profile::Function& {
    return symbols[nodes[row].function];
  };
  const bool estimated = tree_is_estimated(metric, inverted);
  TableBuilder table(nodes.size());
  table.add({.key = "parent"}, [&](std::size_t row) { return nodes[row].parent; });
  table.add({.key = "id"}, [&](std::size_t row) { return nodes[row].number; });
  table.add({.key = "depth"}, [&](std::size_t row) { return nodes[row].depth; });
  table.add({.key = "name"}, [=](std::size_t row) { return function(row).name; });

  table.add_figure({.key = "total", .heading = "total", .unit = metric.unit},
                   [&, estimated](std::size_t row) {
                     return TableBuilder::Figure{nodes[row].total, estimated};
                   });
  table.add_share(metric.total(), true, 0, [&](std::size_t row) { return nodes[row].total; });
  table.add_figure({.key = "self", .heading = inverted ? "" : "self", .unit = metric.unit, .drop_order = 1},
                   [&, estimated](std::size_t row) {
                     return TableBuilder::Figure{nodes[row].self, estimated};
                   });
  const bool numbered = !inverted && !profile.node_numbers.empty();
  if (const profile::Metric* entries = numbered ? profile.find_metric("entries") : nullptr) {
    table.add({.key = "entries", .heading = "entries", .unit = entries->unit, .drop_order = 3},
              [&, entries](std::size_t row) { return entries->self[nodes[row].source]; });
  }
  table.add({.heading = inverted ? "function, then its callers" : "function", .indented = true},
            [&, guides = std::make_shared<Guides>(nodes)](std::size_t row) {
              return guides->before(row) + shown_name(symbols, nodes[row].function);
            });
  table.add({.key = "module", .heading = numbered ? "module" : "", .drop_order = 2, .style = Style::dim},
            [=](std::size_t row) { return Value::unless_empty(function(row).module); });
  table.add({.heading = "no.", .unit = std::string(unit::kPlain), .drop_order = 4, .style = Style::dim},
            [&](std::size_t row) { return nodes[row].number; });

  // A numbered node is one frame, whose own place may differ from that of its function's first.
  const auto place = [&, numbered](std::size_t row) {
    if (!numbered)
      return profile::Range{symbols[nodes[row].function].file, symbols[nodes[row].function].line};
    const profile::RangeId range = symbols[profile.tree.frame(nodes[row].source)].range;
    return range.valid() ? symbols[range] : profile::Range();
  };
  table.add({.key = "file"}, [&, place](std::size_t row) { return file_value(symbols, place(row).file); });
  table.add({.key = "line"}, [place](std::size_t row) { return Value::unless_zero(place(row).line); });
  return std::move(table).build();
}

}  // namespace spent::views
