#pragma once

#include <string>
#include <string_view>

#include "jobs/statements.h"
#include "views/jobs/fields.h"

/// What `spent statements` writes.
namespace spent::views::statements {

/// One page without scripts, to mail or print.
void write_page(Output& out, const jobs::Ledger& ledger, const jobs::MonthsStatements& all,
                const jobs::Statement& statement);
bool is_page(std::string_view head);

/// Plain text, to mail.
void write_note(Output& out, const jobs::Ledger& ledger, jobs::Span month, const jobs::UserNote& note);
bool is_note(std::string_view head);

/// `physics-2026-03.html`. Whatever the account or user is called, it names one file in the folder, and no
/// other's.
std::string page_name(const jobs::Ledger& ledger, jobs::Span month, const jobs::Statement& statement);
std::string note_name(const jobs::Ledger& ledger, jobs::Span month, const jobs::UserNote& note);

/// The list of what was written, with each account's total.
void write_index(const accounting::Screen& screen, const jobs::Ledger& ledger,
                 const jobs::MonthsStatements& all, TableFormat format, const std::vector<Warning>& warnings);

}  // namespace spent::views::statements
