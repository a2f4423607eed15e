#pragma once

#include <bit>
#include <cstddef>
#include <string_view>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/// Searches that usually end within a few bytes, where calling memchr costs more than the search.
namespace spent {

constexpr std::size_t find_either_portable(std::string_view text, std::size_t from, char first, char second) {
  while (from < text.size() && text[from] != first && text[from] != second) ++from;
  return from;
}

/// The position of the first of these two bytes at or after `from`; text.size() if there is none.
inline std::size_t find_either(std::string_view text, std::size_t from, char first, char second) {
#if defined(__SSE2__)  // Part of every x86-64 processor.
  for (; from + sizeof(__m128i) <= text.size(); from += sizeof(__m128i)) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + from));
    const auto found = static_cast<unsigned>(_mm_movemask_epi8(_mm_or_si128(
        _mm_cmpeq_epi8(bytes, _mm_set1_epi8(first)), _mm_cmpeq_epi8(bytes, _mm_set1_epi8(second)))));
    if (found != 0) return from + static_cast<std::size_t>(std::countr_zero(found));
  }
#endif
  return find_either_portable(text, from, first, second);
}

inline std::size_t find_byte(std::string_view text, std::size_t from, char byte) {
  return find_either(text, from, byte, byte);
}

}  // namespace spent
