#pragma once

#include <vector>

namespace spent::profile {

/// How far a band of the heap climbs to its peak if it keeps growing, and else 0. `series` has its bytes in
/// each census.
///
/// A leak may start late and be freed before the exit, so the climb runs from just before the band passes a
/// twentieth of its peak, up to the peak. It must last for a fifth of the censuses, and each quarter of it
/// must lie a tenth of the peak above the one before.
double steady_growth(const std::vector<double>& series);

}  // namespace spent::profile
