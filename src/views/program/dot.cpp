#include "views/program/dot.h"

#include "base/text.h"

namespace spent::views {

std::string dot_label(const std::vector<std::string>& lines) {
  constexpr std::size_t kWidest = 72;
  constexpr std::size_t kMostBytes = 8000;  // Graphviz refuses a string of 16 KiB.
  std::string label = "\"";
  for (const std::string& line : lines) {
    if (line.empty()) continue;
    if (label.size() > kMostBytes) return label + "…\\l\"";
    for (const char c : elide_end(visible(to_utf8(line.substr(0, 8 * kWidest))), kWidest)) {
      if (c == '"' || c == '\\') label += '\\';
      // Graphviz reads entities even in a plain string.
      label += c == '&' ? std::string_view("&amp;") : std::string_view(&c, 1);
    }
    label += "\\l";
  }
  return label + "\"";
}

}  // namespace spent::views
