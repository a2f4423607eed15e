#include "views/table_layout.h"

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"

namespace spent::views {
namespace {

constexpr std::size_t kGap = 2;
/// Text is shortened to this before a column is dropped, and to the second only when none can be.
constexpr std::size_t kComfortableText = 26;
constexpr std::size_t kLeastText = 6;

struct Placed {
  const Column* column;
  std::size_t index;
  std::size_t width;
  std::size_t bar_width;

  bool is_text() const { return column->unit.empty() && !column->bar; }
  std::size_t extra() const { return (bar_width > 0 ? bar_width + 1 : 0) + kGap; }
};

struct Shown {
  std::string text;
  bool known = false;
  double number = 0;
};
/// A cell for each column; blank in those without a heading.
using ShownRow = std::vector<Shown>;

ShownRow show(const Table& table, std::size_t row) {
  const Table::Cells cells = table.cells_with(&Column::heading, row);
  ShownRow shown(cells.size());
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const Value& cell = cells[index];
    if (table.columns[index].heading.empty()) continue;
    shown[index] = {cell_text(cell, table.columns[index]), !cell.is_null(),
                    cell.number() == nullptr ? 0 : *cell.number()};
  }
  return shown;
}

/// Leaves the first rows in `kept`, so that only a very long table's are made twice.
std::vector<Placed> measure(const Table& table, const Terminal& terminal, std::vector<ShownRow>& kept) {
  constexpr std::size_t kMostKept = 5000;
  std::vector<Placed> placed;
  const std::size_t bar_width = terminal.width >= 100 ? 10 : terminal.width >= 70 ? 6 : 0;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const Column& column = table.columns[index];
    if (!column.heading.empty()) placed.push_back({&column, index, 0, column.bar ? bar_width : 0});
  }
  for (std::size_t row = 0; row < table.size; ++row) {
    ShownRow cells = show(table, row);
    for (Placed& place : placed) {
      const Shown& cell = cells[place.index];
      if (cell.known) place.width = std::max(place.width, display_width(cell.text));
    }
    if (row < kMostKept) kept.push_back(std::move(cells));
  }
  if (table.size > 0) std::erase_if(placed, [](const Placed& place) { return place.width == 0; });
  for (Placed& place : placed)
    place.width = std::max(place.width, display_width(visible(place.column->heading)));
  return placed;
}

std::size_t width_with_text_at_most(const std::vector<Placed>& placed, std::size_t cap) {
  std::size_t width = 0;
  for (const Placed& place : placed) {
    width += (place.is_text() ? std::min(place.width, cap) : place.width) + place.extra();
  }
  return width - std::min(width, kGap);
}

void fit(std::vector<Placed>& placed, std::size_t room) {
  while (width_with_text_at_most(placed, kComfortableText) > room) {
    const auto victim =
        std::ranges::max_element(placed, {}, [](const Placed& place) { return place.column->drop_order; });
    if (victim->column->drop_order == 0) break;
    placed.erase(victim);
  }
  // The widest cap on text that fits, by bisection.
  std::size_t cap = kLeastText;
  for (std::size_t step = Terminal::kUnlimited; step > 0; step /= 2) {
    if (width_with_text_at_most(placed, cap + step) <= room) cap += step;
  }
  for (Placed& place : placed) {
    if (place.is_text()) place.width = std::min(place.width, cap);
  }
}

void append_cell(std::string& line, const Placed& place, std::string_view text, Style style, double fraction,
                 const Terminal& terminal) {
  const std::string shown =
      place.column->indented ? elide_end(text, place.width) : elide_middle(text, place.width);
  const std::size_t padding = place.width - display_width(shown);
  if (!place.is_text()) line.append(padding, ' ');
  line += terminal.paint(style, shown);
  if (place.is_text()) line.append(padding, ' ');
  if (place.bar_width > 0) line += ' ' + terminal.paint(Style::accent, bar(fraction, place.bar_width));
  line.append(kGap, ' ');
}

}  // namespace

std::string cell_text(const Value& cell, const Column& column) {
  if (const auto* text = cell.text()) return visible(*text);
  if (const auto* flag = cell.flag()) return *flag ? "yes" : "no";
  if (const auto* number = cell.number()) {
    return format_quantity(*number, column.bar ? unit::kFraction : column.unit);
  }
  return "-";
}

void write_terminal_table(Output& out, const Table& table, const Terminal& terminal) {
  std::vector<ShownRow> kept;
  std::vector<Placed> placed = measure(table, terminal, kept);
  fit(placed, terminal.width);
  std::string line;
  for (const Placed& place : placed) {
    append_cell(line, place, visible(place.column->heading), Style::dim, 0, terminal);
  }
  out.print("{}\n", trim_right(line));
  for (std::size_t row = 0; row < table.size; ++row) {
    const ShownRow cells = row < kept.size() ? std::move(kept[row]) : show(table, row);
    line.clear();
    for (const Placed& place : placed) {
      const Shown& cell = cells[place.index];
      append_cell(line, place, cell.text, cell.known ? place.column->style : Style::dim, cell.number,
                  terminal);
    }
    out.print("{}\n", trim_right(line));
  }
}

}  // namespace spent::views
