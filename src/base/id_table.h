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
  std::uint32_t& operator[](std::uint64_t id) {
    if (id < low_.size() && low_[id] != 0) return low_[id];
    // The array grows with the number of ids, or one large id in a tiny file would cost megabytes.
    low_limit_ += kSpread;
    return id >= low_limit_ || high_.contains(id) ? high_[id] : item_at(low_, id);
  }

 private:
  static constexpr std::uint64_t kSpread = 32;

  std::uint64_t low_limit_ = 1024;
  std::vector<std::uint32_t> low_;
  absl::flat_hash_map<std::uint64_t, std::uint32_t> high_;
};

}  // namespace spent
