#include "views/pricing/priced_table.h"

#include "base/text.h"
#include "base/units.h"

namespace spent::views::pricing {
namespace {

bool is_for_people(TableFormat format) {
  return format == TableFormat::table || format == TableFormat::markdown;
}

std::vector<Column> price_columns(const Terms& terms, profile::Order order, TableFormat format) {
  const std::string hours(unit::kHours);
  const std::string money(unit::kMoney);
  return {{.key = format == TableFormat::csv ? "item" : ""},
          {.key = "core_hours", .heading = "core-hours", .unit = hours},
          {.key = "cost", .heading = terms.rate ? "cost" : "", .unit = money},
          {.key = "total_core_hours",
           .heading = order == profile::Order::total ? "with callees" : "",
           .unit = hours},
          {.key = "total_cost", .unit = money}};
}

Table::Cells group_cells(const Terms& terms, const profile::Cost& hours) {
  if (!terms.bill.knows_use()) return Table::Cells(5);
  return {Value(), hours.self, terms.cost(hours.self), hours.total, terms.cost(hours.total)};
}

Table::Cells item_cells(const Terms& terms, const Item& item, const Value& blank) {
  return {item.key, item.core_hours, terms.cost(item.core_hours), blank, blank};
}

}  // namespace

double core_hours_of(const Statement& statement, const std::vector<profile::Row>& rows) {
  if (!statement.terms().bill.knows_use()) return 0;
  double sum = 0;
  for (const profile::Row& row : rows) sum += statement.core_hours(row.group).self;
  return sum;
}

Table priced_table(Table table, const std::vector<profile::Row>& rows, profile::Order order,
                   const Statement& statement, TableFormat format) {
  const Terms& terms = statement.terms();
  std::vector<Item> items;
  if (format != TableFormat::json) items = statement.rest(core_hours_of(statement, rows));
  for (Item& item : items) item.label = '(' + item.label + ')';
  if (is_for_people(format)) items.push_back({.label = "the bill", .core_hours = terms.bill.total()});

  const std::size_t width = table.columns.size();
  const std::vector<Column> added = price_columns(terms, order, format);
  // People read the price beside the name; programs find the other columns where they always are.
  const std::size_t place = is_for_people(format) ? 1 : width;
  table.columns.insert(table.columns.begin() + place, added.begin(), added.end());
  table.size += items.size();
  table.row = [&rows, &statement, &terms, items, width, place, unpriced = std::move(table.row),
               blank = is_for_people(format) ? Value("") : Value()](std::size_t index) {
    const bool is_group = index < rows.size();
    Table::Cells cells = is_group ? unpriced(index) : Table::Cells(width, blank);
    if (!is_group) cells.front() = items[index - rows.size()].label;
    const Table::Cells prices = is_group ? group_cells(terms, statement.core_hours(rows[index].group))
                                         : item_cells(terms, items[index - rows.size()], blank);
    cells.insert(cells.begin() + place, prices.begin(), prices.end());
    return cells;
  };
  return table;
}

void print_headline(Output& out, const Terminal& terminal, TableFormat format, const Statement& statement) {
  const std::string text = statement.headline();
  if (format == TableFormat::markdown) out.print("**{}**\n\n", escape_markdown(text));
  if (format != TableFormat::table) return;
  for (const std::string& line : wrap(visible(text), terminal.prose_width()))
    out.print("{}\n", terminal.paint(Style::bold, line));
  out.put('\n');
}

void print_bill(Output& out, const Terminal& terminal, TableFormat format, const Statement& statement) {
  if (!is_for_people(format)) return;
  const std::vector<profile::Row> no_rows;
  out.put('\n');
  write_table(
      out,
      priced_table({.columns = {{.heading = "where"}}}, no_rows, profile::Order::self, statement, format),
      format, terminal);
}

void print_notes(Output& out, const Terminal& terminal, TableFormat format, const Statement& statement) {
  if (format == TableFormat::table) out.put('\n');
  for (const std::string& note : statement.notes()) {
    if (format == TableFormat::table) print_note(out, terminal, note);
    if (format == TableFormat::markdown) out.print("\n{}\n", escape_markdown(note));
  }
}

}  // namespace spent::views::pricing
