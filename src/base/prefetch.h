#pragma once

#include <cstddef>

namespace spent {

/// Starts to fetch the part of an Abseil table where `key` belongs. GCC takes a function that only prefetches
/// for one without effect, and drops the call; so Abseil's is inlined into this one, which seems to have one.
template <class Table, class Key>
[[gnu::flatten]] void prefetch(const Table& table, const Key& key) {
  table.prefetch(key);
  asm volatile("");
}

/// Starts to fetch all of an object.
template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object& object) {
  constexpr std::size_t kCacheLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(&object);
  for (std::size_t at = 0; at < sizeof object; at += kCacheLine) __builtin_prefetch(bytes + at);
  __builtin_prefetch(bytes + sizeof object - 1);
}

}  // namespace spent
