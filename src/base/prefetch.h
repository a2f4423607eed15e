#pragma once

namespace spent {

/// Starts to fetch the part of an Abseil table where `key` belongs. GCC takes a function that only prefetches
/// for one without effect, and drops the call; so Abseil's is inlined into this one, which seems to have one.
template <class Table, class Key>
[[gnu::flatten]] void prefetch(const Table& table, const Key& key) {
  table.prefetch(key);
  asm volatile("");
}

}  // namespace spent
