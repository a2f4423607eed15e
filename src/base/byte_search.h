#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#if defined(__SSE2__)  // Part of every x86-64 processor.
#include <emmintrin.h>
#endif

/// The program's vector code. Each function has a portable twin, which other processors run.
namespace spent {

/// With the widest instructions that this processor has.
std::size_t count_byte(std::string_view text, char byte);
std::size_t count_byte_portable(std::string_view text, char byte);

/// The position of the first of two such bytes in a row; text.size() if there is none.
std::size_t find_twice(std::string_view text, char byte);
std::size_t find_twice_portable(std::string_view text, char byte);

/// How many bytes the two texts end with alike.
std::size_t common_suffix_size(std::string_view one, std::string_view other);

// The searches below usually end within a few bytes, where a call costs more than wider vectors save.

constexpr std::size_t find_any_portable(std::string_view text, std::size_t from, auto... bytes) {
  while (from < text.size() && ((text[from] != bytes) && ...)) ++from;
  return from;
}

constexpr std::size_t find_non_digit_portable(std::string_view text, std::size_t from) {
  while (from < text.size() && text[from] >= '0' && text[from] <= '9') ++from;
  return from;
}

#if defined(__SSE2__)
[[gnu::always_inline]] inline __m128i load_16(const char* at) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
}

/// A bit for each of the 16 bytes.
[[gnu::always_inline]] inline std::uint32_t equal_bytes(__m128i one, __m128i other) {
  return static_cast<std::uint32_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(one, other)));
}

[[gnu::always_inline]] inline std::uint32_t matches_in_16(const char* at, char byte) {
  return equal_bytes(load_16(at), _mm_set1_epi8(byte));
}
#endif

/// The position of the first of these bytes at or after `from`; text.size() if there is none.
[[gnu::always_inline]] inline std::size_t find_any(std::string_view text, std::size_t from, auto... bytes) {
#if defined(__SSE2__)
  for (; from + 16 <= text.size(); from += 16) {
    const std::uint32_t found = (matches_in_16(text.data() + from, bytes) | ...);
    if (found != 0) [[likely]]
      return from + std::countr_zero(found);
  }
  if (text.size() >= 16 && from < text.size()) {  // The last 16 bytes, less those before `from`.
    const std::size_t last = text.size() - 16;
    const std::uint32_t found = (matches_in_16(text.data() + last, bytes) | ...) | 1U << 16;
    return from + std::countr_zero(found >> (from - last));
  }
#endif
  return find_any_portable(text, from, bytes...);
}

[[gnu::always_inline]] inline std::size_t find_byte(std::string_view text, std::size_t from, char byte) {
  return find_any(text, from, byte);
}

[[gnu::always_inline]] inline std::size_t find_non_digit(std::string_view text, std::size_t from) {
#if defined(__SSE2__)
  for (; from + 16 <= text.size(); from += 16) {
    const __m128i bytes = load_16(text.data() + from);
    const auto found = static_cast<std::uint32_t>(_mm_movemask_epi8(
        _mm_or_si128(_mm_cmplt_epi8(bytes, _mm_set1_epi8('0')), _mm_cmpgt_epi8(bytes, _mm_set1_epi8('9')))));
    if (found != 0) [[likely]]
      return from + std::countr_zero(found);
  }
#endif
  return find_non_digit_portable(text, from);
}

/// A short text that is looked for again and again, at known places.
class Prefix {
 public:
  static constexpr std::size_t kLongest = 32;

  Prefix() = default;
  /// An empty or longer text is never found.
  explicit Prefix(std::string_view text) {
    if (text.empty() || text.size() > kLongest) return;
    size_ = text.copy(bytes_.data(), kLongest);
    beyond_ = static_cast<std::uint32_t>(~std::uint64_t{0} << size_);
  }

  std::size_t size() const { return size_; }

  [[gnu::always_inline]] bool is_at(std::string_view text, std::size_t at) const {
#if defined(__SSE2__)
    if (at + kLongest <= text.size()) [[likely]] {
      const auto same = [&](std::size_t from) {
        return equal_bytes(load_16(text.data() + at + from), load_16(bytes_.data() + from));
      };
      return (same(0) | same(16) << 16 | beyond_) == UINT32_MAX && size_ > 0;
    }
#endif
    return is_at_portable(text, at);
  }
  bool is_at_portable(std::string_view text, std::size_t at) const {
    return size_ > 0 && text.substr(at).starts_with(std::string_view(bytes_.data(), size_));
  }

 private:
  std::array<char, kLongest> bytes_{};
  std::size_t size_ = 0;
  std::uint32_t beyond_ = 0;  ///< A bit for each byte past the text's end.
};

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
  const std::size_t stop = find_any(text, from, mark, ' ');
  return {stop, find_byte(text, stop, ' ')};
}

}  // namespace spent
