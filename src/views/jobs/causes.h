#pragma once

#include <string>

#include "jobs/ledger.h"

namespace spent::views::accounting {

/// In plain words, why a job did not end well, or why it waits. Empty if it did, or if the logs do not say.
std::string cause_of_ending(const jobs::Ledger& ledger, const jobs::Job& job);

}  // namespace spent::views::accounting
