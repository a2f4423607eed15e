#include "formats/ghc/report_row.h"

#include "base/scan.h"
#include "base/text.h"

namespace spent::formats::ghc {
namespace {

/// GHC 7 gives the stack number this many columns, with no space before them.
constexpr std::size_t kNumberWidth = 6;

std::size_t offset_of_code_point(std::string_view text, std::size_t column) {
  if (is_ascii(text) || !is_utf8(text)) return column;
  std::size_t offset = 0;
  for (; offset < text.size(); ++offset) {
    if (starts_code_point(text[offset]) && column-- == 0) break;
  }
  return offset;
}

bool take_count(std::string_view& text, double& count) {
  const auto value = parse_integer(take_last_word(text));
  count = static_cast<double>(value.value_or(0));
  return value.has_value();
}

/// Always with one decimal, which a cut number lacks; its mark depends on the locale.
bool take_percent(std::string_view& text, double& percent) {
  std::string_view word = take_last_word(text);
  const auto whole = take_integer<std::uint32_t>(word);
  if (!whole || word.size() != 2 || (word[0] != '.' && word[0] != ',') || !is_digit(word[1])) return false;
  percent = (10.0 * *whole + (word[1] - '0')) / 10;
  return true;
}

bool take_pair(std::string_view& text, bool (*take)(std::string_view&, double&),
               std::array<double, 2>& pair) {
  return take(text, pair[1]) && take(text, pair[0]);
}

bool take_stack_number(std::string_view& text, const TableLayout& layout, std::int64_t& number) {
  const std::string_view whole = trim_right(text);
  auto value = parse_integer<std::int64_t>(take_last_word(text));
  if (!value && !layout.src_column && layout.number_column > kNumberWidth) {
    const std::size_t cut = offset_of_code_point(whole, layout.number_column + 3 - kNumberWidth);
    if (cut >= whole.size()) return false;
    value = parse_integer<std::int64_t>(whole.substr(cut));
    text = whole.substr(0, cut);
  }
  number = value.value_or(0);
  return value.has_value();
}

bool starts_field(std::string_view text, std::size_t offset) {
  return offset > 0 && offset < text.size() && text[offset - 1] == ' ' && text[offset] != ' ';
}

bool cut_at_columns(std::string_view text, const TableLayout& layout, ReportRow& row) {
  const std::size_t module = offset_of_code_point(text, layout.module_column);
  const std::size_t src = offset_of_code_point(text, *layout.src_column);
  if (!starts_field(text, module) || !starts_field(text, src)) return false;
  row.label = trim(text.substr(0, module));
  row.module = trim_right(text.substr(module, src - module));
  row.src = text.substr(src);
  return row.module.find(' ') == std::string_view::npos;
}

/// For the layouts whose long names overflow, and for text that was spaced anew.
bool cut_at_spaces(std::string_view text, const TableLayout& layout, ReportRow& row) {
  if (!layout.src_column) {
    row.module = take_last_word(text);
    row.label = trim(text);
    row.src = {};
    return !row.module.empty() && (!row.label.empty() || row.indent == layout.module_column);
  }
  row.label = take_word(text);
  row.module = take_word(text);
  row.src = trim(text);
  return row.src.starts_with('<') || contains(row.src, ":");
}

}  // namespace

std::optional<TableLayout> parse_heading(std::string_view line) {
  constexpr auto kAbsent = std::string_view::npos;
  TableLayout layout{.is_tree = contains(line, "entries"),
                     .has_counts = contains(line, "ticks"),
                     .module_column = line.find("MODULE"),
                     .number_column = line.find("no.")};
  if (!trim_left(line).starts_with("COST CENTRE") || layout.module_column == kAbsent ||
      !contains(line, "%alloc")) {
    return std::nullopt;
  }
  if (const std::size_t src = line.find("SRC", layout.module_column); src != kAbsent) layout.src_column = src;
  return layout;
}

bool parse_row(std::string_view line, const TableLayout& layout, ReportRow& row) {
  if (layout.has_counts && !take_pair(line, take_count, row.counts)) return false;
  if (layout.is_tree && !take_pair(line, take_percent, row.inherited)) return false;
  if (!take_pair(line, take_percent, row.individual)) return false;
  if (layout.is_tree && !(take_count(line, row.entries) && take_stack_number(line, layout, row.number)))
    return false;
  line = trim_right(line);
  row.indent = line.size() - trim_left(line).size();
  return (layout.src_column && cut_at_columns(line, layout, row)) || cut_at_spaces(line, layout, row);
}

}  // namespace spent::formats::ghc
