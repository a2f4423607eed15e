#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#if defined(__SSE2__)  // Part of every x86-64 processor.
#include <emmintrin.h>
#endif

/// Searches that usually end within a few bytes, where calling memchr costs more than the search.
namespace spent {

constexpr std::size_t find_either_portable(std::string_view text, std::size_t from, char first, char second) {
  while (from < text.size() && text[from] != first && text[from] != second) ++from;
  return from;
}

#if defined(__SSE2__)
/// A bit for each of the 16 bytes at `at` that equals `byte`.
[[gnu::always_inline]] inline std::uint32_t matches_in_16(const char* at, char byte) {
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
  return static_cast<std::uint32_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte))));
}
#endif

/// The position of the first of these two bytes at or after `from`; text.size() if there is none.
[[gnu::always_inline]] inline std::size_t find_either(std::string_view text, std::size_t from, char first,
                                                      char second) {
#if defined(__SSE2__)
  for (; from + 16 <= text.size(); from += 16) {
    const std::uint32_t found =
        matches_in_16(text.data() + from, first) | matches_in_16(text.data() + from, second);
    if (found != 0) return from + std::countr_zero(found);
  }
#endif
  return find_either_portable(text, from, first, second);
}

[[gnu::always_inline]] inline std::size_t find_byte(std::string_view text, std::size_t from, char byte) {
  return find_either(text, from, byte, byte);
}

struct WordMarks {
  std::size_t mark;  ///< `end` if the word has none.
  std::size_t end;
};

/// The first `mark` in the word that starts at `from`, and the space or the end of the text that ends it.
[[gnu::always_inline]] inline WordMarks find_word_marks(std::string_view text, std::size_t from, char mark) {
#if defined(__SSE2__)
  // Nearly every key ends within 32 bytes and its value within 48, so this has no loop to mispredict.
  if (from + 48 <= text.size()) {
    const char* at = text.data() + from;
    const std::uint64_t spaces = matches_in_16(at, ' ') | matches_in_16(at + 16, ' ') << 16 |
                                 std::uint64_t{matches_in_16(at + 32, ' ')} << 32;
    const std::uint32_t stops =
        static_cast<std::uint32_t>(spaces) | matches_in_16(at, mark) | matches_in_16(at + 16, mark) << 16;
    if (stops != 0 && spaces != 0) return {from + std::countr_zero(stops), from + std::countr_zero(spaces)};
  }
#endif
  const std::size_t stop = find_either(text, from, mark, ' ');
  return {stop, find_byte(text, stop, ' ')};
}

}  // namespace spent
