#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "base/columns.h"

namespace spent {

/// A map from the ids in a file to numbers. Most writers count their ids up from 1, so small ids index an
/// array, and only large ones go into a hash table.
class IdTable {
 public:
  /// 0 until it is set.
  std::uint32_t& operator[](std::uint64_t id) { return id < kLowIds ? item_at(low_, id) : high_[id]; }

 private:
  static constexpr std::uint64_t kLowIds = 1 << 21;

  std::vector<std::uint32_t> low_;
  absl::flat_hash_map<std::uint64_t, std::uint32_t> high_;
};

}  // namespace spent
