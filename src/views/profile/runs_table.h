#pragma once

#include "profile/profile.h"
#include "views/table.h"

namespace spent::views {

/// Every run of a file side by side. It refers to its argument.
Table runs_table(const profile::Runs& runs);

}  // namespace spent::views
