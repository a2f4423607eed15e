#pragma once

#include <vector>

#include "profile/aggregate.h"

namespace spent::profile {

/// Whether some of the profile's lines are the user's own and some a library's.
bool mixes_own_and_library_lines(const Profile& profile);

/// The user's own lines, costliest first. A line's self cost includes the libraries that it calls, up to
/// where they call the user's code again. Totals are not worked out. A `limit` of 0 keeps all.
std::vector<Row> own_lines(const Sums& sums, const Metric& metric, std::size_t limit = 0);

}  // namespace spent::profile
