#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string_view>

#include "profile/symbols.h"

namespace spent::views {

/// By file and first line: the last line of the longest range that starts there, if it has several.
using RangeEnds = std::map<std::pair<std::size_t, std::size_t>, std::size_t>;
RangeEnds range_ends(const profile::Symbols& symbols);

/// R gives a statement's cost to its first line, and GHC and Futhark a range's. This tells where that code
/// ends.
class LineExtents {
 public:
  LineExtents(const RangeEnds& ends, const profile::Symbols& symbols, profile::FileId file,
              std::span<const std::string_view> lines);

  /// The last line of the code whose cost `line` has. Lines count from 1.
  std::size_t last_line(std::size_t line) const;

 private:
  std::span<const std::string_view> lines_;
  const RangeEnds& range_ends_;
  profile::FileId file_;
  bool is_r_;
};

}  // namespace spent::views
