#pragma once

#include "jobs/groups.h"
#include "views/jobs/fields.h"

namespace spent::views::accounting {

/// What is said of each group, and of `whole` as the answer's "totals".
Fields<jobs::Group> measure_fields(const jobs::Usage& whole, const jobs::Site& site);
/// A column for each key, then the measures.
Fields<jobs::Group> group_fields(const std::vector<jobs::GroupKey>& keys, const jobs::Usage& whole,
                                 const jobs::Site& site);
/// As group_fields, with the keys in one object, as JSON has them.
Fields<jobs::Group> nested_group_fields(const std::vector<jobs::GroupKey>& keys, const jobs::Usage& whole,
                                        const jobs::Site& site);

/// "start" and "end".
Value::Object period_members(const jobs::Selection& selection);
/// What every JSON answer says first: "jobs", "rejected", "left_out", "period" and "totals".
Value::Object total_members(const jobs::Selection& selection, const jobs::Group& whole);

/// Periods in order of time, and all else by core-hours.
void sort_groups(std::vector<jobs::Group>& groups, const std::vector<jobs::GroupKey>& keys);

}  // namespace spent::views::accounting
