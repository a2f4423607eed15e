#pragma once

#include "formats/accounting/sacct_layout.h"
#include "jobs/step.h"

/// What a row says was held and used. Each figure comes from the best of the columns that give it.
namespace spent::formats::accounting {

/// Needs the job's wall_seconds.
void read_holding(const SacctLayout& row, jobs::Job& job);
void read_use(const SacctLayout& row, jobs::Job& job);
/// Needs the step's kind.
void read_holding_and_use(const SacctLayout& row, jobs::Step& step);

}  // namespace spent::formats::accounting
