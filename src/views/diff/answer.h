#pragma once

#include "views/diff/wording.h"
#include "views/table.h"

namespace spent::views::diff {

/// Which rows to show.
struct Listing {
  std::optional<profile::Grouping> grouping;  ///< Empty: only the datasets.
  profile::Order order = profile::Order::self;
  std::optional<std::size_t> rows;  ///< 0: all. Empty: all for programs, and a screenful for people.
};

void write_answer(Output& out, const Outline& outline, const Listing& listing, TableFormat format);

}  // namespace spent::views::diff
