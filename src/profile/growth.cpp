#include "profile/growth.h"

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace spent::profile {

double steady_growth(const std::vector<double>& series) {
  if (series.empty()) return 0;
  const auto peak = std::ranges::max_element(series);
  auto foot = std::find_if(series.begin(), peak, [&](double bytes) { return bytes > *peak / 20; });
  if (foot != series.begin()) --foot;
  const std::ptrdiff_t climb = peak - foot + 1;
  if (climb < std::max<std::ptrdiff_t>(std::ssize(series) / 5, 4)) return 0;
  double before = -*peak;
  for (std::ptrdiff_t quarter = 0; quarter < 4; ++quarter) {
    const auto first = foot + climb * quarter / 4;
    const auto last = foot + climb * (quarter + 1) / 4;
    const double mean = std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
    if (mean < before + *peak / 10) return 0;
    before = mean;
  }
  return *peak - *foot;
}

}  // namespace spent::profile
