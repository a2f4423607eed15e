#pragma once

#include <vector>

#include "jobs/advice/advice.h"
#include "jobs/groups.h"
#include "views/jobs/fields.h"

/// The answers for people that are more than a table.
namespace spent::views::accounting {

/// How many users, or pieces of advice, a screen shows unless told otherwise.
constexpr std::size_t kSummaryRows = 8;

/// Totals, efficiencies, waits, losses, findings, and the `wasters` who waste most.
void print_summary(const Screen& screen, const jobs::Selection& selection, const Site& site,
                   std::size_t wasters);

/// A card for each run; for an array, the spread over its elements.
void print_jobs(const Screen& screen, const jobs::Selection& selection, const Site& site);
/// Whether the selection is several elements of one array, and nothing else.
bool is_one_array(const jobs::Selection& selection);
/// The least, median and greatest of each figure over the selection.
Table spread_table(const jobs::Selection& selection);

/// The first `count` that have advice, or all for 0, and a word on those with too few runs.
void print_advice(const Screen& screen, const jobs::Ledger& ledger, const std::vector<jobs::Advice>& advice,
                  const Site& site, std::size_t count);
/// What print_advice says of one that has enough runs, without colours.
std::string advice_text(const jobs::Ledger& ledger, const jobs::Advice& advice, const jobs::Rates& rates);
Fields<jobs::Advice> advice_fields(const jobs::Ledger& ledger, const jobs::Rates& rates);

}  // namespace spent::views::accounting
