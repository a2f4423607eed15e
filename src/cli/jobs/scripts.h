#pragma once

#include <string>

#include "jobs/selection.h"
#include "views/jobs/screens.h"

/// Advice as a change to a job's own script.
namespace spent::cli {

/// For the scripts that Slurm stored. `ledger` must outlive the result.
views::accounting::DiffOf diffs_of_stored_scripts(const jobs::Ledger& ledger);

struct NamedScript {
  jobs::Selection runs;
  views::accounting::DiffOf diff_of;
};
/// The runs that a script is of: all, if they are of one job, and else those with the name that it gives
/// them. Throws Error if there are none.
NamedScript script_named(const std::string& path, const jobs::Selection& selection);

}  // namespace spent::cli
