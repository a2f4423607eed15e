#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "base/columns.h"

namespace spent {

/// A number for each of a file's own ids. Most writers count their ids up from 1, and an array keeps
/// neighbours together where a hash table would scatter them.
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
