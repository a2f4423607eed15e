#pragma once

#include "formats/accounting/sacct_row.h"
#include "jobs/step.h"

/// What a row says was held and used. Each figure comes from the best of the columns that give it.
namespace spent::formats::accounting {

/// Needs the job's wall_seconds.
/// Returns the kind of its GPUs.
std::string_view read_holding(const SacctRow& row, jobs::Job& job);
void read_use(const SacctRow& row, jobs::Job& job);
/// Needs the step's kind.
/// False for an `extern` step that used nothing.
bool read_holding_and_use(const SacctRow& row, jobs::Step& step, bool wants_request);

}  // namespace spent::formats::accounting
