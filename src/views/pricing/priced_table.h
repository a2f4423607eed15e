#pragma once

#include "views/pricing/statement.h"
#include "views/table.h"

namespace spent::views::pricing {

/// The own core-hours of these groups, added up.
double core_hours_of(const Statement& statement, const std::vector<profile::Row>& rows);

/// `table`, whose rows are `rows` and whose first column names them, with their prices in the columns after
/// that one. Except as JSON it goes on with the rest of the bill, and for people ends with the total.
/// It refers to its arguments.
Table priced_table(Table table, const std::vector<profile::Row>& rows, profile::Order order,
                   const Statement& statement, TableFormat format);

// These write nothing in a format for programs.
void print_headline(Output& out, const Terminal& terminal, TableFormat format, const Statement& statement);
/// The bill alone, with all the profile's groups as one row.
void print_bill(Output& out, const Terminal& terminal, TableFormat format, const Statement& statement);
void print_notes(Output& out, const Terminal& terminal, TableFormat format, const Statement& statement);

}  // namespace spent::views::pricing
