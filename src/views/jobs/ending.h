#pragma once

#include <string>
#include <vector>

#include "jobs/ledger.h"

/// How a run or a step ended, in words.
namespace spent::views::accounting {

/// "SIGSEGV", "1 step failed" or "resized": what its state alone would hide. Mostly empty.
std::string ending_remark(const jobs::Job& job);
/// "failed (killed by signal 11, SIGSEGV)", then lines such as "step 0 (solve): failed (exit code 1)".
std::vector<std::string> ending_lines(const jobs::Ledger& ledger, const jobs::Job& job);

/// "step 0 (solver)".
std::string step_title(const jobs::Step& step, std::string_view name);
/// "failed (SIGSEGV)".
std::string brief_step_ending(const jobs::Step& step, const jobs::Job& job);

}  // namespace spent::views::accounting
