#include "terminal/ui/help.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace spent::terminal {
namespace {

Lines group_lines(const KeyGroup& group, int width) {
  int keys = 0;
  for (const Binding& binding : group.bindings)
    keys = std::max(keys, binding.help.empty() ? 0 : width_of(binding.keys));
  if (keys == 0) return {};
  Lines lines{{{group.title, Paint::plain, true}}};
  for (const Binding& binding : group.bindings) {
    std::string label = binding.keys;
    for (const std::string& part : wrap(visible(binding.help), std::max(10, width - keys - 2))) {
      lines.push_back({{fmt::format("{:{}}  ", label, keys), Paint::accent}, {part}});
      label.clear();
    }
  }
  lines.emplace_back();
  return lines;
}

}  // namespace

Lines help_lines(const std::vector<KeyGroup>& groups, int width) {
  constexpr int kColumn = 56;
  std::vector<KeyGroup> all = groups;
  all.push_back({"Moving",
                 {{"1 2 3", "", "go to a pane, or click its name"},
                  {"arrows h j k l", "", "move; a click selects, and a double click is Enter"},
                  {"PgUp PgDn", "", "a page; also Ctrl-B, Ctrl-F, Ctrl-U, Ctrl-D and the wheel"},
                  {"Home End g G", "", "the first or the last row"}}});
  const bool two_columns = width >= 2 * kColumn;
  Lines left;
  Lines right;
  for (std::size_t group = 0; group < all.size(); ++group) {
    Lines& column = two_columns && group >= all.size() / 2 ? right : left;
    for (Line& line : group_lines(all[group], two_columns ? width / 2 - 2 : width))
      column.push_back(std::move(line));
  }
  left.resize(std::max(left.size(), right.size()));
  for (std::size_t row = 0; row < right.size(); ++row) {
    left[row].push_back({std::string(std::max(0, width / 2 - width_of(left[row])), ' ')});
    left[row].insert(left[row].end(), right[row].begin(), right[row].end());
  }
  left.pop_back();
  return left;
}

void draw_hints(const Area& row, const Bindings& bindings) {
  const Line last{{"?", Paint::accent}, {" help  "}, {"q", Paint::accent}, {" quit"}};
  const int room = row.width - width_of(last) - 1;
  row.put(0, room, last);
  std::set<std::string> seen;
  int column = 1;
  for (const Binding& binding : bindings) {
    const std::string key = binding.keys.substr(0, binding.keys.find(' '));
    const Line hint{{key, Paint::accent}, {" " + binding.hint + "  "}};
    if (!binding.hint.empty() && seen.insert(key).second && column + width_of(hint) <= room)
      column = row.put(0, column, hint);
  }
}

}  // namespace spent::terminal
