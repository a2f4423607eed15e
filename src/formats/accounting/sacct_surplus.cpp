#include "formats/accounting/sacct_surplus.h"

#include <algorithm>

#include "base/scan.h"

namespace spent::formats::accounting {
namespace {

constexpr int kMisshapen = 4;
constexpr int kImpossible = 1 << 20;
/// Beyond this the row is no mere pipeline, and its last free column takes all.
constexpr std::size_t kMostSurplus = 500;

/// A value seldom starts with a delimiter, and a folder's name seldom holds one. In a constraint it means
/// "or".
int cost_of_holding_delimiters(std::string_view start, Shape shape) {
  return start.empty() ? 3 : shape == Shape::constraint ? 0 : shape == Shape::text ? 1 : 2;
}

}  // namespace

std::vector<std::size_t> divide_surplus(std::span<const std::string_view> fields,
                                        std::span<const Shape> shapes, Tie tie) {
  const std::size_t surplus = fields.size() - shapes.size();
  std::vector<std::size_t> shares(shapes.size());
  if (surplus > kMostSurplus || std::ranges::count_if(shapes, is_free_text) == 1) {
    *(shares.rbegin() + (std::find_if(shapes.rbegin(), shapes.rend(), is_free_text) - shapes.rbegin())) =
        surplus;
    return shares;
  }
  // From the last column back: the least cost of the columns from here on, for each number of surplus fields
  // that those before have taken, and how many are taken once this column is done.
  std::vector<int> costs(surplus + 1, kImpossible);
  costs[surplus] = 0;
  std::vector<std::vector<std::size_t>> taken_after(shapes.size(), std::vector<std::size_t>(surplus + 1));
  for (std::size_t column = shapes.size(); column-- > 0;) {
    const std::vector<int> later = costs;
    std::size_t best_more = surplus;
    for (std::size_t taken = surplus + 1; taken-- > 0;) {
      const std::string_view value = trim(fields[column + taken]);
      taken_after[column][taken] = taken;
      if (is_free_text(shapes[column]) && taken < surplus) {
        const int cost = later[best_more] + cost_of_holding_delimiters(value, shapes[column]);
        if (cost < costs[taken] || (cost == costs[taken] && tie == Tie::earlier_column)) {
          costs[taken] = cost;
          taken_after[column][taken] = best_more;
        }
      }
      if (!has_shape(value, shapes[column])) costs[taken] += kMisshapen;
      if (later[taken] < later[best_more] || (later[taken] == later[best_more] && tie == Tie::later_column))
        best_more = taken;
    }
  }
  for (std::size_t column = 0, taken = 0; column < shapes.size(); taken += shares[column++]) {
    shares[column] = taken_after[column][taken] - taken;
  }
  return shares;
}

}  // namespace spent::formats::accounting
