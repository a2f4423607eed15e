#pragma once

#include "views/diff/wording.h"
#include "views/table.h"

/// Each table refers to its arguments.
namespace spent::views::diff {

/// The first `size` rows, by the cost that `order` names.
Table changes_table(const Changes& changes, profile::Grouping grouping, profile::Order order,
                    const std::string& unit, std::size_t size);
Table datasets_table(const std::vector<Dataset>& datasets);
Table clocks_table(const std::vector<Clock>& clocks);

/// The members that every JSON answer and the report have: all but the rows and the warnings.
void write_outline(JsonWriter& json, const Outline& outline);

}  // namespace spent::views::diff
