#pragma once

#include <vector>

#include "profile/sums.h"

namespace spent::profile {

/// A stretch of source that the same ranges cover from end to end.
struct Piece {
  Range range;       ///< A whole line runs from its column 1 to that of the next line.
  double self = 0;   ///< Of the stacks whose innermost range covers it.
  double total = 0;  ///< Of the stacks with any range that covers it, once each.
};

/// The profile's ranges, cut at every start and end into disjoint pieces, by file and position.
std::vector<Piece> heat_pieces(const Sums& all, const Metric& metric);

/// Where a column of the profile falls in a line of source, as an offset in bytes, at most line.size().
std::size_t offset_of_column(std::string_view line, std::uint32_t column, ColumnUnit unit);

}  // namespace spent::profile
