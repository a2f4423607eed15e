#pragma once

#include <vector>

#include "profile/aggregate.h"
#include "profile/diff/sides.h"

namespace spent::profile::diff {

/// The groups of one run, each with the number that it has in all runs.
struct NumberedGroups {
  Groups groups;
  std::vector<std::uint32_t> numbers;  ///< For each of the groups' keys.
};

struct Numbering {
  OldAndNew<std::vector<NumberedGroups>> runs;
  std::size_t size = 0;  ///< Numbers go from 0 up to this.
};

/// Recognises the same function, line, file or module in every run, although lines moved, folders differ
/// or the compiler numbered things anew.
Numbering number_groups(const Sides& sides, Grouping grouping);

}  // namespace spent::profile::diff
