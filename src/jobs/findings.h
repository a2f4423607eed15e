#pragma once

#include <spent/diagnostics.h>

#include <string>
#include <vector>

#include "jobs/selection.h"

namespace spent::jobs {

/// Up to five findings, the costliest first; none for a healthy cluster. docs/jobs.md has the rules.
/// A finding's `name` is the name of its jobs.
std::vector<Finding> findings(const Selection& selection);

/// "ann's model", with what is known of the two.
std::string series_title(const Ledger& ledger, const Job& job);

}  // namespace spent::jobs
