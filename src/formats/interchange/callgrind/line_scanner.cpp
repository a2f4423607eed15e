#include "formats/interchange/callgrind/line_scanner.h"

#include "base/byte_search.h"
#include "base/scan.h"

namespace spent::formats::callgrind {
namespace {

bool starts_position(char c) { return is_digit(c) || c == '+' || c == '-' || c == '*'; }

/// A position is a number, +n or -n from the one before, or "*" for the same.
bool parse_source_line(std::string_view word, Line& line) {
  if (word == "*") return true;
  const bool back = word.starts_with('-');
  line.relative = back || word.starts_with('+');
  const auto number = take_magnitude(word);
  line.source_line = back ? 0 - number.value_or(0) : number.value_or(0);
  return number && word.empty();
}

}  // namespace

void LineScanner::scan(std::string_view text, const Layout& layout) {
  layout_ = layout;
  lines_.clear();
  counts_.clear();
  // A cost line that follows another cannot be that of a call, so more of its source line can join it.
  std::size_t cost_lines_in_a_row = 0;
  std::uint32_t offset = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1, ++offset) {
    end = find_byte(text, start, '\n');
    const std::string_view raw(text.data() + start, end - start);
    // The last line may have been cut, so it stays apart.
    const bool may_join = cost_lines_in_a_row >= 2 && end < text.size();
    Line line{.text = trim(raw), .offset = offset};
    if (line.text.empty() || line.text.front() == '#') continue;
    line.has_costs = starts_position(line.text.front()) && parse_costs(line.text, line);
    cost_lines_in_a_row = line.has_costs ? cost_lines_in_a_row + 1 : 0;
    if (!line.has_costs || !may_join || !add_to_previous(line)) lines_.push_back(line);
  }
}

inline bool LineScanner::parse_costs(std::string_view text, Line& line) {
  for (std::size_t column = 0; column < layout_.positions; ++column) {
    const std::string_view position = take_word(text);
    if (column == layout_.line_column && !parse_source_line(position, line)) return false;
  }
  line.first_count = count_index();
  for (; !text.empty(); ++line.count_size) {
    if (!is_blank(text.front())) return false;
    text = trim_left(text);
    // Xdebug writes negative memory, and Cachegrind "." for 0.
    const double sign = text.starts_with('-') ? -1 : 1;
    const auto magnitude = take_magnitude(text);
    if (!magnitude && !take_prefix(text, ".")) return false;
    counts_.push_back(sign * static_cast<double>(magnitude.value_or(0)));
  }
  return true;
}

inline bool LineScanner::add_to_previous(const Line& line) {
  const Line& previous = lines_.back();
  if (!line.relative || line.source_line != 0 || line.count_size != previous.count_size) return false;
  for (std::size_t at = line.count_size; at-- > 0; counts_.pop_back())
    counts_[previous.first_count + at] += counts_.back();
  return true;
}

}  // namespace spent::formats::callgrind
