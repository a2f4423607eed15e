#pragma once

#include <string>

#include "base/value.h"
#include "jobs/left_out.h"

namespace spent::views::accounting {

/// "3 jobs still running (72 core-hours so far), 6 that never started"; empty if there are none.
std::string left_out_words(const jobs::LeftOutCounts& counts);
/// The same as a sentence: "Left out: ...".
std::string left_out_note(const jobs::LeftOutCounts& counts);
/// JSON's "left_out".
Value left_out_value(const jobs::LeftOutCounts& counts);

}  // namespace spent::views::accounting
