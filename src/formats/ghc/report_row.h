#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace spent::formats::ghc {

/// One of the report's two tables, as its heading describes it. Columns count code points.
struct TableLayout {
  bool is_tree = false;
  bool has_counts = false;  ///< Ticks and bytes.
  std::size_t module_column = 0;
  std::optional<std::size_t> src_column;
  std::size_t number_column = 0;
};

/// Nothing if the line is no heading.
std::optional<TableLayout> parse_heading(std::string_view line);

struct RowNames {
  std::string_view label;
  std::string_view module;
  std::string_view src;
  std::size_t indent = 0;  ///< Says nothing if the label is empty.
};

struct RowNumbers {
  std::int64_t number = 0;
  double entries = 0;
  // Each is for time, then allocation.
  std::array<double, 2> individual{};
  std::array<double, 2> inherited{};
  std::array<double, 2> counts{};
};

// A row is read from its end. Each gives false or nothing if the line is no row of this table.
bool take_row_numbers(std::string_view& line, const TableLayout& layout, RowNumbers& numbers);
std::optional<RowNames> parse_row_names(std::string_view rest, const TableLayout& layout);

}  // namespace spent::formats::ghc
