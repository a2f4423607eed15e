#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "profile/diff/sides.h"

namespace spent::profile::diff {

/// Many figures, each over the runs of both sides. A run gives only the figures that it has, so the work
/// does not grow with the number of runs times the number of figures.
class Tally {
 public:
  /// What one run has of each figure, in the unit of the comparison.
  using Values = absl::flat_hash_map<std::uint32_t, double>;

  Tally(const Sides& sides, std::size_t size) : sides_(sides), figures_(size) {}

  /// Takes the first run of each side, then the second, and so on. A side that has run out gives no values.
  void add(const OldAndNew<Values>& pair);
  Change change(std::size_t figure) const;

 private:
  const Sides& sides_;
  std::vector<Figures> figures_;
};

}  // namespace spent::profile::diff
