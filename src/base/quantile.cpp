#include "base/quantile.h"

#include <algorithm>
#include <cstddef>

namespace spent {

std::optional<double> quantile(std::span<double> values, double fraction) {
  if (values.empty()) return std::nullopt;
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(below));
  const double beyond = rank - static_cast<double>(below);
  if (beyond == 0) return values[below];
  return values[below] + beyond * (std::ranges::min(values.subspan(below + 1)) - values[below]);
}

}  // namespace spent
