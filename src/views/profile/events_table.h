#pragma once

#include "profile/profile.h"
#include "views/table.h"

namespace spent::views {

/// The first `limit` entries of the timeline; 0 keeps all. It refers to its arguments.
Table events_table(const profile::Profile& profile, const profile::Metric& metric, std::size_t limit);

}  // namespace spent::views
