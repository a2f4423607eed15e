#include "terminal/ui/printed.h"

#include <algorithm>

#include "base/lines.h"
#include "base/scan.h"

namespace spent::terminal {
namespace {

/// The views make all text visible, so an escape is one that Terminal::paint wrote.
Line spans_of(std::string_view text) {
  Line line;
  Span next;
  while (!text.empty()) {
    next.text = take_until(text, '\x1b');
    if (!next.text.empty()) line.push_back(next);
    const std::string_view code = take_until(text, 'm');
    next.bold = code == "[1";
    next.paint = code == "[2"    ? Paint::dim
                 : code == "[36" ? Paint::accent
                 : code == "[32" ? Paint::good
                 : code == "[33" ? Paint::warning
                 : code == "[31" ? Paint::bad
                                 : Paint::plain;
  }
  return line;
}

Lines all_lines(int width, const Printer& print) {
  constexpr int kNarrowest = 20;
  Output out;
  print(out, {.width = static_cast<std::size_t>(std::max(width, kNarrowest)), .colour = true});
  Lines lines;
  for (std::string_view text = out.text(); !text.empty();) lines.push_back(spans_of(take_line(text)));
  return lines;
}

}  // namespace

Lines printed(int width, const Printer& print) {
  Lines lines = all_lines(width, print);
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  lines.erase(lines.begin(), std::ranges::find_if_not(lines, &Line::empty));
  return lines;
}

Lines printed(int width, const views::Table& table) {
  return all_lines(width, [&](Output& out, const views::Terminal& terminal) {
    views::write_table(out, table, views::TableFormat::table, terminal);
  });
}

}  // namespace spent::terminal
