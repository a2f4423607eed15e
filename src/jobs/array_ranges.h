#pragma once

#include <vector>

#include "jobs/ledger.h"

namespace spent::jobs {

/// Slurm gives the elements of an array that have not started one row, `12_[4-9]`, which shrinks from dump to
/// dump. This leaves in each such row the number of elements of which no other record tells.
void count_array_ranges(std::vector<LeftOut>& rows, const Ledger& ledger);

}  // namespace spent::jobs
