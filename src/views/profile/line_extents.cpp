#include "views/profile/line_extents.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <string>

#include "base/scan.h"

namespace spent::views {
namespace {

bool is_r_source(std::string_view path) {
  const auto has = [&](const char* ending) { return absl::EndsWithIgnoreCase(std::string(path), ending); };
  return has(".r") || has(".rmd") || has(".qmd") || path == "<expr>" || path == "<text>";
}

/// How many of these lines the statement that starts on the first one takes; 1 if it has no end. It stops at
/// a line that opens a block, since the statements in a block have lines of their own in a profile.
std::size_t r_statement_lines(std::span<const std::string_view> lines) {
  constexpr std::string_view kOperatorEnds = "+-*/^<>=&|~%$@:!";
  constexpr std::size_t kLongest = 500;
  int brackets = 0;
  char quote = 0;
  char last = 0;  // Outside comments, and not a blank.
  for (std::size_t index = 0; index < std::min(lines.size(), kLongest); ++index) {
    const std::string_view line = lines[index];
    for (std::size_t at = 0; at < line.size() && (quote != 0 || line[at] != '#'); ++at) {
      const char c = line[at];
      if (!is_blank(c)) last = c;
      if (quote != 0) {
        if (c == '\\') ++at;
        if (c == quote) quote = 0;
      } else if (c == '"' || c == '\'' || c == '`') {
        quote = c;
      } else if (c == '(' || c == '[') {
        ++brackets;
      } else if (c == ')' || c == ']') {
        --brackets;
      }
    }
    if (quote != 0) continue;
    if (last == '{' || (brackets <= 0 && kOperatorEnds.find(last) == std::string_view::npos))
      return index + 1;
  }
  return 1;
}

}  // namespace

RangeEnds range_ends(const profile::Symbols& symbols) {
  RangeEnds ends;
  for (const profile::Range& range : symbols.ranges()) {
    if (range.end_line <= range.line) continue;
    std::size_t& end = ends[{range.file, range.line}];
    end = std::max<std::size_t>(end, range.end_line);
  }
  return ends;
}

LineExtents::LineExtents(const RangeEnds& ends, const profile::Symbols& symbols, profile::FileId file,
                         std::span<const std::string_view> lines)
    : lines_(lines), range_ends_(ends), file_(file), is_r_(is_r_source(symbols[file])) {}

std::size_t LineExtents::last_line(std::size_t line) const {
  if (line == 0 || line > lines_.size()) return line;
  if (is_r_) return line - 1 + r_statement_lines(lines_.subspan(line - 1));
  const auto end = range_ends_.find({file_, line});
  return end == range_ends_.end() ? line : std::min(end->second, lines_.size());
}

}  // namespace spent::views
