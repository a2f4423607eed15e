#pragma once

#include "profile/sums.h"
#include "views/terminal.h"

namespace spent::views {

/// Busy cores, memory, GPUs and the busiest tracks over time, a row each. False, with nothing printed, if
/// the profile has no clock or only one thing to show.
bool print_small_timeline(Output& out, const Terminal& terminal, const profile::Sums& sums,
                          const profile::Metric& metric);

}  // namespace spent::views
