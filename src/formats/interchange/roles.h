#pragma once

#include <string_view>

#include "profile/metric.h"

namespace spent::formats {

/// The role of a metric in a format that lets each producer name its own, by the names that producers use.
/// `of_other_counts` is the role of a plain number with any other name.
profile::Role role_of(std::string_view name, std::string_view unit, profile::Role of_other_counts);

}  // namespace spent::formats
