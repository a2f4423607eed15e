#pragma once

#include <optional>
#include <span>

namespace spent {

/// Interpolated between the two nearest values, as R and NumPy do. Reorders `values`, none of which is NaN.
std::optional<double> quantile(std::span<double> values, double fraction);

}  // namespace spent
