#include "formats/interchange/callgrind/line_scanner.h"

#include "base/byte_search.h"
#include "base/scan.h"

namespace spent::formats::callgrind {
namespace {

bool starts_position(char c) { return is_digit(c) || c == '+' || c == '-' || c == '*'; }

/// A decimal or hexadecimal number with an optional sign, which is left to the caller.
[[gnu::always_inline]] inline std::optional<std::uint64_t> take_magnitude(std::string_view& text) {
  if (!take_prefix(text, "-")) take_prefix(text, "+");
  return take_prefix(text, "0x") ? take_integer(text, 16) : take_integer(text);
}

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
  lines_.clear();
  counts_.clear();
  std::uint32_t offset = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1, ++offset) {
    end = find_byte(text, start, '\n');
    Line line{.text = trim(text.substr(start, end - start)), .offset = offset};
    if (line.text.empty() || line.text.front() == '#') continue;
    line.has_costs = starts_position(line.text.front()) && parse_costs(line.text, layout, line);
    // The last line may have been cut, so it stays apart.
    if (end == text.size() || !add_to_previous(line)) lines_.push_back(line);
  }
}

inline bool LineScanner::parse_costs(std::string_view text, const Layout& layout, Line& line) {
  for (std::size_t column = 0; column < layout.positions; ++column) {
    const std::string_view position = take_word(text);
    if (column == layout.line_column && !parse_source_line(position, line)) return false;
  }
  line.first_count = static_cast<std::uint32_t>(counts_.size());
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

/// A cost line that follows another cannot be that of a call, so more of its source line can join it.
inline bool LineScanner::add_to_previous(const Line& line) {
  if (!line.has_costs || !line.relative || line.source_line != 0 || lines_.size() < 2) return false;
  const Line& previous = lines_.back();
  if (!previous.has_costs || !lines_.end()[-2].has_costs || line.count_size != previous.count_size)
    return false;
  for (std::size_t at = line.count_size; at-- > 0; counts_.pop_back())
    counts_[previous.first_count + at] += counts_.back();
  return true;
}

}  // namespace spent::formats::callgrind
