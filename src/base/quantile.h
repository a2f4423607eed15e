#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace spent {

/// Interpolated between the two nearest values, as R and NumPy do. Reorders `values`, none of which is NaN.
template <class Number>
std::optional<double> quantile(std::vector<Number>& values, double fraction) {
  if (values.empty()) return std::nullopt;
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(values, below);
  const double beyond = rank - static_cast<double>(below - values.begin());
  return beyond == 0 ? *below : *below + beyond * (*std::min_element(below + 1, values.end()) - *below);
}

}  // namespace spent
