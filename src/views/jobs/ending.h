#pragma once

#include <string>

#include "jobs/step.h"

/// How a run or a step ended, in words.
namespace spent::views::accounting {

/// "SIGSEGV", "1 step failed" or "resized": what its state alone would hide. Mostly empty.
std::string ending_remark(const jobs::Job& job);
/// "failed (killed by signal 11, SIGSEGV)".
std::string ending_words(const jobs::Job& job);
/// "step 0 (solve): failed (exit code 1)".
std::string ending_words(const jobs::Step& step, std::string_view name);

}  // namespace spent::views::accounting
