#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "profile/aggregate.h"
#include "views/table.h"

/// What the profile tables share.
namespace spent::views {

/// The metrics that are shown beside any other.
inline constexpr std::array kCompanions{"alloc", "entries"};

/// Builds a table column by column, each with the function that gives its cells.
class TableBuilder {
 public:
  using Cell = std::function<Value(std::size_t row)>;
  struct Figure {
    double value;
    bool estimated = false;
  };

  explicit TableBuilder(std::size_t rows) : rows_(rows) {}

  void add(Column column, Cell cell);
  /// An exact number for programs; for people, one in the column's unit, after "≈" if it is an estimate.
  void add_figure(const Column& column, const std::function<Figure(std::size_t row)>& figure);
  /// The fraction of a whole, for people only.
  void add_share(double whole, bool bar, int drop_order, std::function<double(std::size_t row)> value);

  Table build() &&;

 private:
  std::size_t rows_;
  std::vector<Column> columns_;
  std::vector<Cell> cells_;
};

/// {"name", "unit", "total"}, whether the total is an estimate, and the role. The total is the
/// metric's, unless one is given.
Value describe_metric(const profile::Metric& metric, std::optional<double> total = {});

/// A function's name for people, who cannot see an empty one.
std::string shown_name(const profile::Symbols& symbols, profile::FunctionId function);
/// "model.R:14"; null without a line.
Value shown_place(const profile::Profile& profile, profile::FileId file, std::uint32_t line);
/// Null for no file, which differs from R's console, whose name is empty.
Value file_value(const profile::Symbols& symbols, profile::FileId file);

/// Explains the "≈".
void print_estimate_note(Output& out, const Terminal& terminal);

}  // namespace spent::views
