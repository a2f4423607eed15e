#include "views/table.h"

#include <cmath>
#include <memory>

#include "base/diagnostics.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "views/table_layout.h"

namespace spent::views {
namespace {

/// Calls visit(key, cell) for the cells of a row that are for programs.
template <class Visit>
void for_each_member(const Table& table, std::size_t row, Visit visit) {
  const Table::Cells cells = table.cells_with(&Column::key, row);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (!table.columns[index].key.empty()) visit(table.columns[index].key, cells[index]);
  }
}

void write_row_object(JsonWriter& json, const Table& table, std::size_t row) {
  json.begin_object();
  for_each_member(table, row, [&](const std::string& key, const Value& cell) { json.member(key, cell); });
  json.end_object();
}

std::string csv_text(const Value& cell, const Terminal& terminal) {
  if (cell.is_null()) return "";
  if (const auto* number = cell.number()) return std::isfinite(*number) ? format_exact(*number) : "";
  if (const auto* text = cell.text()) return csv_cell(terminal.interactive ? visible(*text) : *text);
  Output nested;
  JsonWriter(nested).value(cell);
  return csv_cell(nested.text());
}

/// Writes cell(index) for each column that has the `name`, with `separator` between.
void write_line(Output& out, const Table& table, std::string Column::*name, std::string_view separator,
                const std::function<std::string(std::size_t)>& cell) {
  bool first = true;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    if ((table.columns[index].*name).empty()) continue;
    if (!first) out.write(separator);
    first = false;
    out.write(cell(index));
  }
}

void write_csv(Output& out, const Table& table, const Terminal& terminal) {
  const auto line = [&](const std::function<std::string(std::size_t)>& cell) {
    write_line(out, table, &Column::key, ",", cell);
    out.put('\n');
  };
  line([&](std::size_t index) { return csv_cell(table.columns[index].key); });
  for (std::size_t row = 0; row < table.size; ++row) {
    const Table::Cells cells = table.cells_with(&Column::key, row);
    line([&](std::size_t index) { return csv_text(cells[index], terminal); });
  }
}

/// Markdown drops a cell's leading spaces and joins the others, which would flatten a tree.
std::string keep_spaces(std::string_view text) {
  std::string kept;
  for (const char c : text) kept += c == ' ' ? std::string_view("\u00a0") : std::string_view(&c, 1);
  return kept;
}

void write_markdown(Output& out, const Table& table) {
  const auto line = [&](const std::function<std::string(std::size_t)>& cell) {
    out.write("| ");
    write_line(out, table, &Column::heading, " | ", cell);
    out.write(" |\n");
  };
  const std::vector<Column>& columns = table.columns;
  line([&](std::size_t index) { return escape_markdown(columns[index].heading); });
  line([&](std::size_t index) { return columns[index].unit.empty() && !columns[index].bar ? "---" : "--:"; });
  for (std::size_t row = 0; row < table.size; ++row) {
    const Table::Cells cells = table.cells_with(&Column::heading, row);
    line([&](std::size_t index) {
      const std::string text = escape_markdown(cell_text(cells[index], columns[index]));
      return columns[index].indented ? keep_spaces(text) : text;
    });
  }
}

}  // namespace

TableFormat table_format(std::string_view name) {
  if (name == "table" || name.empty()) return TableFormat::table;
  if (name == "json") return TableFormat::json;
  if (name == "csv") return TableFormat::csv;
  if (name == "markdown") return TableFormat::markdown;
  if (name == "ndjson") return TableFormat::ndjson;
  throw UsageError(fmt::format("this answer cannot be given as {}", name));
}

Table Table::of(std::vector<Column> columns, std::vector<Cells> rows) {
  const auto kept = std::make_shared<std::vector<Cells>>(std::move(rows));
  return {std::move(columns), kept->size(), [kept](std::size_t index) { return (*kept)[index]; }};
}

Table::Cells Table::cells_with(std::string Column::*name, std::size_t index) const {
  const auto* by_column = row.target<ByColumn>();
  if (by_column == nullptr) return row(index);
  Cells made;
  made.reserve(columns.size());
  for (const auto& cell : by_column->cells)
    made.push_back((columns[made.size()].*name).empty() ? Value() : cell(index));
  return made;
}

Table::Cells Table::ByColumn::operator()(std::size_t index) const {
  Cells made;
  made.reserve(cells.size());
  for (const auto& cell : cells) made.push_back(cell(index));
  return made;
}

void write_table(Output& out, const Table& table, TableFormat format, const Terminal& terminal) {
  JsonWriter json(out);
  switch (format) {
    case TableFormat::table:
      return write_terminal_table(out, table, terminal);
    case TableFormat::csv:
      return write_csv(out, table, terminal);
    case TableFormat::markdown:
      return write_markdown(out, table);
    case TableFormat::json:
      write_rows(json, table);
      return json.end_line();
    case TableFormat::ndjson:
      for (std::size_t row = 0; row < table.size; ++row) {
        write_row_object(json, table, row);
        json.end_line();
      }
  }
}

void write_rows(JsonWriter& json, const Table& table) {
  json.begin_array();
  for (std::size_t row = 0; row < table.size; ++row) write_row_object(json, table, row);
  json.end_array();
}

Value rows_value(const Table& table) {
  Value::Array rows;
  for (std::size_t row = 0; row < table.size; ++row) {
    Value::Object object;
    for_each_member(table, row,
                    [&](const std::string& key, const Value& cell) { object.emplace_back(key, cell); });
    rows.emplace_back(std::move(object));
  }
  return rows;
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : visible(text)) {
    if (contains("\\`*_[]<>|&~$#@", {&c, 1})) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace spent::views
