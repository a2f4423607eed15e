#include "targets/uses.h"

#include <algorithm>
#include <stdexcept>

#include "base/json_reader.h"

namespace spent::fuzz {

void show_table(Output& out, views::Table table) {
  using views::TableFormat;
  constexpr std::size_t kRows = 10;  // Writing more would take longer than reading the input.
  table.size = std::min(table.size, kRows);
  for (const TableFormat format : {TableFormat::table, TableFormat::csv, TableFormat::markdown}) {
    write_table(out, table, format);
  }
  Output rows;
  write_table(rows, table, TableFormat::json);
  require_json(rows.text());
}

void require_json(std::string_view text) {
  Input input = Input::from_bytes(text, "output");
  JsonVisitor ignore;
  if (const JsonEnd end = read_json(input, ignore); end.status != JsonEnd::Status::complete) {
    throw std::logic_error("the output is not JSON: " + end.problem);
  }
}

}  // namespace spent::fuzz
