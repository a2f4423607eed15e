#include "views/jobs/fields.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "base/diagnostics.h"
#include "base/text.h"

namespace spent::views::accounting {
namespace {

std::string option_spelling(std::string_view name) {
  std::string spelt;
  for (const unsigned char c : name) spelt += c == '_' || c == ' ' ? '-' : static_cast<char>(std::tolower(c));
  return spelt;
}

}  // namespace

std::size_t sort_column(const std::vector<Column>& columns, std::string_view name) {
  const std::string wanted = option_spelling(name);
  std::string choices;
  for (const auto member : {&Column::key, &Column::heading}) {
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const std::string spelt = option_spelling(columns[index].*member);
      if (spelt == wanted) return index;
      if (member == &Column::heading && !spelt.empty()) choices += spelt + ", ";
    }
  }
  throw UsageError("there is no column " + excerpt(name) + " to sort by; choose " + choices +
                   "or a JSON key");
}

std::vector<std::size_t> sorted_order(const std::vector<Value>& cells, const Column& column) {
  const bool rising = column.key.ends_with("_efficiency");
  std::vector<std::size_t> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t first, std::size_t second) {
    const Value& a = cells[first];
    const Value& b = cells[second];
    if (a.number() != nullptr && b.number() != nullptr) {
      return rising ? *a.number() < *b.number() : *a.number() > *b.number();
    }
    if (a.text() != nullptr && b.text() != nullptr) return *a.text() < *b.text();
    return !a.is_null() && b.is_null();
  });
  return order;
}

Column column(std::string_view key, std::string_view heading, std::string_view unit, int drop_order) {
  return {.key = std::string(key),
          .heading = std::string(heading),
          .unit = std::string(unit),
          .drop_order = drop_order};
}

}  // namespace spent::views::accounting
