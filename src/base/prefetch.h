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

/// Starts to fetch at least one byte.
[[gnu::always_inline]] inline void prefetch_bytes(const void* start, std::size_t size) {
  constexpr std::size_t kCacheLine = 64;
  const auto* bytes = static_cast<const char*>(start);
  for (std::size_t at = 0; at < size; at += kCacheLine) __builtin_prefetch(bytes + at);
  __builtin_prefetch(bytes + size - 1);
}

/// Starts to fetch all of an object.
template <class Object>
[[gnu::always_inline]] inline void prefetch(const Object& object) {
  prefetch_bytes(&object, sizeof object);
}

}  // namespace spent
