#pragma once

#include "profile/selection.h"
#include "views/table.h"

namespace spent::views {

/// Every run of a file side by side. It refers to its argument.
Table runs_table(const std::vector<profile::RunChoice>& all);

}  // namespace spent::views
