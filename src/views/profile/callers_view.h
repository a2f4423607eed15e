#pragma once

#include "profile/profile.h"
#include "views/table.h"

namespace spent::views {

/// A function with its callers and callees, in any table format.
void write_callers(Output& out, const profile::Profile& profile, const profile::Metric& metric,
                   profile::FunctionId function, TableFormat format, const std::vector<Warning>& warnings);

}  // namespace spent::views
