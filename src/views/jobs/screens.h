#pragma once

#include <functional>
#include <span>
#include <vector>

#include "jobs/advice/advice.h"
#include "jobs/groups.h"
#include "views/jobs/fields.h"

/// The answers for people that are more than a table.
namespace spent::views::accounting {

/// How many users, jobs or pieces of advice a screen shows unless told otherwise.
constexpr std::size_t kSummaryRows = 8;

/// Totals, efficiencies, waits, losses, findings, and the `wasters` who waste most.
void print_summary(const Screen& screen, const jobs::Selection& selection, std::size_t wasters);
/// Its lines on efficiency, waits, waste and energy.
void print_use(const Screen& screen, const jobs::Selection& selection, const jobs::Group& whole);

/// For a user: the latest `count` jobs, what went wrong, what to change, and the allocation that is left.
void print_own_summary(const Screen& screen, const jobs::Selection& selection, std::size_t count);
/// A user hears of smaller things than an administrator does.
std::vector<Finding> own_findings(const jobs::Selection& selection);
/// What its JSON adds to the summary's: "unfinished" and "allocations".
Value::Object own_members(const jobs::Selection& selection);
/// The first `count` running jobs and as many pending ones, or all for 0; nothing if there are none.
void print_unfinished(const Screen& screen, const jobs::Selection& selection, std::size_t count);
/// "88.0 of 100 billing-hours left".
std::string allocation_words(const jobs::Allocation& allocation);

/// A card for each run; for an array, the spread over its elements.
void print_jobs(const Screen& screen, const jobs::Selection& selection);
/// Whether the selection is several elements of one array, and nothing else.
bool is_one_array(const jobs::Selection& selection);
/// The least, median and greatest of each figure over the selection.
Table spread_table(const jobs::Selection& selection);

/// The advice as a change to the job's own script; empty where that is not at hand.
using DiffOf = std::function<std::string(const jobs::Advice&)>;

/// The first `count` that have advice, or all for 0, and a word on those with too few runs.
void print_advice(const Screen& screen, const jobs::Ledger& ledger, const std::vector<jobs::Advice>& advice,
                  std::size_t count, const DiffOf& diff_of = {});
/// What print_advice says of some that have enough runs, without colours.
std::string advice_text(const jobs::Ledger& ledger, std::span<const jobs::Advice> advice,
                        std::size_t width = Terminal().width);
/// In one line; empty if nothing changes.
std::string advice_in_brief(const jobs::Ledger& ledger, const jobs::Advice& advice);
Fields<jobs::Advice> advice_fields(const jobs::Ledger& ledger, const DiffOf& diff_of = {});

}  // namespace spent::views::accounting
