#include "views/profile/columns.h"

#include "base/units.h"
#include "views/answer.h"

namespace spent::views {

void TableBuilder::add(Column column, Cell cell) {
  columns_.push_back(std::move(column));
  cells_.push_back(std::move(cell));
}

void TableBuilder::add_figure(const Column& column, const std::function<Figure(std::size_t)>& figure) {
  add({.key = column.key, .unit = column.unit}, [figure](std::size_t row) { return figure(row).value; });
  Column shown = column;
  shown.key.clear();
  add(std::move(shown), [figure, unit = column.unit](std::size_t row) {
    const auto [value, estimated] = figure(row);
    return estimated && value != 0 ? Value(estimate_mark(true) + format_quantity(value, unit)) : Value(value);
  });
}

void TableBuilder::add_share(double whole, bool bar, int drop_order,
                             std::function<double(std::size_t)> value) {
  add({.heading = "%", .unit = std::string(unit::kFraction), .bar = bar, .drop_order = drop_order},
      [value = std::move(value), whole](std::size_t row) { return share(value(row), whole); });
}

Table TableBuilder::build() && { return {std::move(columns_), rows_, Table::ByColumn{std::move(cells_)}}; }

Value describe_metric(const profile::Metric& metric, std::optional<double> total) {
  Value::Object described = *metric_value(metric.name, metric.unit, total ? *total : metric.total()).object();
  described.emplace_back("estimated", metric.is_estimate(profile::Basis::stated));
  described.emplace_back("role", role_name(metric.role));
  return described;
}

std::string shown_name(const profile::Symbols& symbols, profile::FunctionId function) {
  return symbols[function].name.empty() ? "(unnamed)" : std::string(symbols[function].name);
}

Value shown_place(const profile::Profile& profile, profile::FileId file, std::uint32_t line) {
  return line == 0 ? Value() : Value(label(profile, {.file = file, .line = line}));
}

Value file_value(const profile::Symbols& symbols, profile::FileId file) {
  return file.valid() ? Value(symbols[file]) : Value();
}

void print_estimate_note(Output& out, const Terminal& terminal) {
  print_note(out, terminal, "≈ marks an estimate: the file gives rounded figures, or calls without stacks.");
}

}  // namespace spent::views
