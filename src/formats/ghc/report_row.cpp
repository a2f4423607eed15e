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

bool ends_in_blank(std::string_view text) { return !text.empty() && is_blank(text.back()); }

bool take_count(std::string_view& text, double& count) {
  const auto value = take_last_integer(text);
  count = static_cast<double>(value.value_or(0));
  return value && ends_in_blank(text);
}

/// Always with one decimal, which a cut number lacks; its mark depends on the locale.
bool take_percent(std::string_view& text, double& percent) {
  text = trim_right(text);
  const std::size_t size = text.size();
  if (size < 3 || !is_digit(text[size - 3]) || (text[size - 2] != '.' && text[size - 2] != ',') ||
      !is_digit(text.back())) {
    return false;
  }
  const int tenths = text.back() - '0';
  text.remove_suffix(2);
  if (!take_count(text, percent)) return false;
  percent = (10 * percent + tenths) / 10;
  return true;
}

bool take_stack_number(std::string_view& text, const TableLayout& layout, std::int64_t& number) {
  const std::string_view whole = trim_right(text);
  auto value = take_last_integer(text);
  if (!value || !ends_in_blank(text)) {
    if (layout.src_column || layout.number_column <= kNumberWidth) return false;
    const std::size_t cut = offset_of_code_point(whole, layout.number_column + 3 - kNumberWidth);
    if (cut >= whole.size()) return false;
    value = parse_integer(whole.substr(cut));
    text = whole.substr(0, cut);
  }
  number = static_cast<std::int64_t>(value.value_or(0));
  return value.has_value();
}

bool starts_field(std::string_view text, std::size_t offset) {
  return offset > 0 && offset < text.size() && text[offset - 1] == ' ' && text[offset] != ' ';
}

bool cut_at_columns(std::string_view text, const TableLayout& layout, RowNames& row) {
  const std::size_t module = offset_of_code_point(text, layout.module_column);
  const std::size_t src = offset_of_code_point(text, *layout.src_column);
  if (!starts_field(text, module) || !starts_field(text, src)) return false;
  row.label = trim(text.substr(0, module));
  row.module = trim_right(text.substr(module, src - module));
  row.src = text.substr(src);
  return row.module.find(' ') == std::string_view::npos;
}

/// For the layouts whose long names overflow, and for text that was spaced anew.
bool cut_at_spaces(std::string_view text, const TableLayout& layout, RowNames& row) {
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

bool take_row_numbers(std::string_view& line, const TableLayout& layout, RowNumbers& numbers) {
  const auto take_percents = [&](std::array<double, 2>& pair) {
    return take_percent(line, pair[1]) && take_percent(line, pair[0]);
  };
  if (layout.has_counts && !(take_count(line, numbers.counts[1]) && take_count(line, numbers.counts[0])))
    return false;
  if (!layout.is_tree) return take_percents(numbers.individual);
  return take_percents(numbers.inherited) && take_percents(numbers.individual) &&
         take_count(line, numbers.entries) && take_stack_number(line, layout, numbers.number);
}

std::optional<RowNames> parse_row_names(std::string_view rest, const TableLayout& layout) {
  rest = trim_right(rest);
  RowNames names{.indent = rest.size() - trim_left(rest).size()};
  const bool cut =
      (layout.src_column && cut_at_columns(rest, layout, names)) || cut_at_spaces(rest, layout, names);
  return cut ? std::optional(names) : std::nullopt;
}

}  // namespace spent::formats::ghc
