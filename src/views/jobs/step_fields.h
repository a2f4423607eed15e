#pragma once

#include "views/jobs/fields.h"

namespace spent::views::accounting {

/// The columns of a job's steps. They refer to the ledger and the job.
Fields<jobs::Step> step_fields(const jobs::Ledger& ledger, const jobs::Job& job);

}  // namespace spent::views::accounting
