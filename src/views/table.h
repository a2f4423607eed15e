#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json_writer.h"
#include "base/output.h"
#include "base/value.h"
#include "views/terminal.h"

namespace spent::views {

enum class TableFormat : std::uint8_t { table, json, csv, markdown, ndjson };
/// From one of the names above.
TableFormat table_format(std::string_view name);

struct Column {
  std::string key;      ///< In JSON and CSV. Empty: the column is for people only.
  std::string heading;  ///< In the terminal and Markdown, in lower case. Empty: for programs only.
  std::string unit;     ///< From units.h; empty for text. Numbers are exact in JSON and CSV.
  bool bar = false;     ///< The cells are fractions, shown as a percentage and a bar.
  int drop_order = 0;   ///< On a narrow terminal the highest goes first; 0 always stays.
  Style style = Style::plain;
  bool indented = false;  ///< The cells start with a tree's lines, so they are shortened at the end.
};

/// Rows are made on demand, so a long table takes no memory. A null cell is unknown, shown as "-";
/// a text cell in a column of numbers is shown as it is.
struct Table {
  using Cells = std::vector<Value>;
  /// A `row` with a function for each column. The columns that a format leaves out then cost nothing.
  struct ByColumn {
    std::vector<std::function<Value(std::size_t index)>> cells;

    Cells operator()(std::size_t index) const;
  };

  std::vector<Column> columns;
  std::size_t size = 0;
  std::function<Cells(std::size_t index)> row;

  /// The cells of the columns that have this name; the others may be null.
  Cells cells_with(std::string Column::*name, std::size_t index) const;

  static Table of(std::vector<Column> columns, std::vector<Cells> rows);
};

/// In the terminal it fits the width, by shortening text in the middle and dropping columns, and leaves
/// out columns that are empty throughout. As `json` it is an array of objects.
void write_table(Output& out, const Table& table, TableFormat format, const Terminal& terminal = {});
/// The rows as an array of objects, as part of a larger answer.
void write_rows(JsonWriter& json, const Table& table);
/// The same in memory, for a short table.
Value rows_value(const Table& table);

/// What stands before a figure that is an estimate; else nothing.
inline std::string estimate_mark(bool estimated) { return estimated ? "≈ " : ""; }

/// Text that Markdown shows as it is.
std::string escape_markdown(std::string_view text);

}  // namespace spent::views
