#pragma once

#include <map>
#include <string>

#include "profile/aggregate.h"
#include "support/support.h"

namespace spent::test {

/// A profile of "samples" from lines like "main;f@a.R:3;g 5". A frame is [module::]name[@file:line].
profile::Profile stacks(std::string_view text);

/// Self and total, by the group's label.
using Costs = std::map<std::string, std::pair<double, double>>;
Costs costs(const profile::Profile& profile, std::string_view metric = {},
            profile::Grouping grouping = profile::Grouping::function);

/// The first run.
const profile::Profile& first_run(const formats::Contents& contents);

}  // namespace spent::test
