#include "base/quantile.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace spent {
namespace {

/// Moves the values that come before `pivot` to the front, and counts them.
template <class Before>
std::size_t move_to_front(std::span<double> values, double pivot, Before before) {
  std::size_t count = 0;
  for (double& value : values) {
    const bool moves = before(value, pivot);
    std::swap(value, values[count]);
    count += moves ? 1 : 0;
  }
  return count;
}

/// As std::nth_element, which mispredicts half of its comparisons and so takes twice as long. It takes over
/// if the pivots are unlucky.
void put_in_place(std::span<double> values, std::size_t rank) {
  constexpr std::size_t kFew = 4;
  for (auto rounds = 3 * std::bit_width(values.size()); rounds > 0 && values.size() > kFew; --rounds) {
    const double pivot = values[values.size() / 2];
    std::size_t below = move_to_front(values, pivot, std::less());
    if (below == 0) {
      below = move_to_front(values, pivot, std::less_equal());
      if (rank < below) return;
    }
    if (rank < below) {
      values = values.first(below);
    } else {
      values = values.subspan(below);
      rank -= below;
    }
  }
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
}

}  // namespace

std::optional<double> quantile(std::span<double> values, double fraction) {
  if (values.empty()) return std::nullopt;
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  put_in_place(values, below);
  const double beyond = rank - static_cast<double>(below);
  if (beyond == 0) return values[below];
  return values[below] + beyond * (std::ranges::min(values.subspan(below + 1)) - values[below]);
}

}  // namespace spent
