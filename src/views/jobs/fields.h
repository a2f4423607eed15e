#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jobs/usage.h"
#include "views/table.h"

/// The tables and screens of `spent jobs`.
namespace spent::views::accounting {

struct Screen {
  Output& out;
  Terminal terminal;
  std::string name;    ///< Of the input.
  std::string format;  ///< Of the input.
};

/// A column, and how to get its cell from a row: one list serves every format and the sorting.
template <class Row>
struct Field {
  Column column;
  std::function<Value(const Row&)> cell;
};
template <class Row>
using Fields = std::vector<Field<Row>>;

template <class Row>
std::vector<Column> columns_of(const Fields<Row>& fields) {
  std::vector<Column> columns;
  for (const auto& field : fields) columns.push_back(field.column);
  return columns;
}

/// The first `count` rows, or all for 0. The table refers to both lists.
template <class Row>
Table table_of(const Fields<Row>& fields, const std::vector<Row>& rows, std::size_t count = 0) {
  return {columns_of(fields), count == 0 ? rows.size() : std::min(count, rows.size()),
          [&](std::size_t index) {
            Table::Cells cells;
            cells.reserve(fields.size());
            for (const auto& field : fields) cells.push_back(field.cell(rows[index]));
            return cells;
          }};
}

template <class Row>
Value::Object object_of(const Fields<Row>& fields, const Row& row) {
  Value::Object object;
  for (const auto& field : fields) {
    if (!field.column.key.empty()) object.emplace_back(field.column.key, field.cell(row));
  }
  return object;
}

/// The column with this heading or JSON key, in any case and with - for _. Throws UsageError.
std::size_t sort_column(const std::vector<Column>& columns, std::string_view name);
/// Text goes from A to Z, efficiencies from the worst and other numbers from the largest; unknowns go last.
std::vector<std::size_t> sorted_order(const std::vector<Value>& cells, const Column& column);

template <class Row>
void sort_rows(std::vector<Row>& rows, const Fields<Row>& fields, std::string_view name) {
  const Field<Row>& field = fields[sort_column(columns_of(fields), name)];
  std::vector<Value> cells;
  cells.reserve(rows.size());
  for (const Row& row : rows) cells.push_back(field.cell(row));
  std::vector<Row> sorted;
  sorted.reserve(rows.size());
  for (const std::size_t index : sorted_order(cells, field.column)) sorted.push_back(std::move(rows[index]));
  rows = std::move(sorted);
}

Column column(std::string_view key, std::string_view heading, std::string_view unit = {}, int drop_order = 0);

}  // namespace spent::views::accounting
