#pragma once

#include "views/jobs/fields.h"

namespace spent::views::accounting {

/// Its runs, and then its jobs that are running, are pending or never started.
std::vector<const jobs::Job*> with_unbilled(const jobs::Selection& selection);

/// The columns of `jobs --list`. They refer to the selection's ledger.
Fields<const jobs::Job*> job_fields(const jobs::Selection& selection);

/// Keeps the columns with these headings, in this order.
void keep_headings(Fields<const jobs::Job*>& fields, const std::vector<std::string_view>& headings);

/// Marks lower bounds, and adds to a state what it would hide. Sort first: the cells become text.
void word_for_people(Fields<const jobs::Job*>& fields);

/// Without the server's name, which is long and the same for every job.
std::string short_id(const jobs::Ledger& ledger, const jobs::Job& job);

/// The keys that the job has no member for, in the log's order.
Value::Object other_keys(const jobs::Ledger& ledger, const jobs::Job& job);

}  // namespace spent::views::accounting
