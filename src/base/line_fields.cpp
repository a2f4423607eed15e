#include "base/line_fields.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace spent {
namespace {

#if defined(__x86_64__)
/// A bit for each of the 64 bytes.
[[gnu::target("avx2")]] inline std::uint64_t equal_bits(__m256i front, __m256i back, char byte) {
  const __m256i wanted = _mm256_set1_epi8(byte);
  const std::uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(front, wanted));
  const std::uint32_t high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(back, wanted));
  return low | std::uint64_t{high} << 32;
}

[[gnu::target("avx2,bmi,popcnt")]] LineFields find_field_ends_avx2(std::string_view text, char delimiter,
                                                                   std::span<std::uint32_t> ends) {
  const __m256i space = _mm256_set1_epi8(' ');
  std::uint64_t spaces = 0;
  std::size_t count = 0;
  std::size_t at = 0;
  for (; at + 64 <= text.size() && count + kSpareFieldEnds <= ends.size(); at += 64) {
    const __m256i front = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(text.data() + at));
    const __m256i back = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(text.data() + at + 32));
    const std::uint64_t line_ends = equal_bits(front, back, '\n');
    const std::uint64_t in_line = line_ends ^ (line_ends - 1);  // Up to and with the first LF.
    std::uint64_t marks = (equal_bits(front, back, delimiter) | line_ends) & in_line;
    spaces |= equal_bits(_mm256_subs_epu8(front, space), _mm256_subs_epu8(back, space), 0) & in_line & ~marks;
    std::uint32_t* next = ends.data() + count;
    count += _mm_popcnt_u64(marks);
    // Four at a time, whether or not there are so many, which saves most of the mispredicted branches.
    do {
#pragma GCC unroll 4
      for (int each = 0; each < 4; ++each, marks = _blsr_u64(marks))
        *next++ = static_cast<std::uint32_t>(at + _tzcnt_u64(marks));
    } while (marks != 0);
    if (line_ends != 0) return {count, at + _tzcnt_u64(line_ends), spaces != 0};
  }
  return find_field_ends_portable(text, delimiter, ends, {count, at, spaces != 0});
}
#endif

}  // namespace

LineFields find_field_ends_portable(std::string_view text, char delimiter, std::span<std::uint32_t> ends,
                                    LineFields so_far) {
  for (std::size_t& at = so_far.size;; ++at) {
    const bool is_last = at == text.size() || text[at] == '\n';
    if (!is_last && text[at] != delimiter) {
      so_far.has_space = so_far.has_space || static_cast<unsigned char>(text[at]) <= ' ';
      continue;
    }
    if (so_far.count < ends.size()) ends[so_far.count] = static_cast<std::uint32_t>(at);
    ++so_far.count;
    if (is_last) return so_far;
  }
}

LineFields find_field_ends(std::string_view text, char delimiter, std::span<std::uint32_t> ends) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
    return find_field_ends_avx2(text, delimiter, ends);
#endif
  return find_field_ends_portable(text, delimiter, ends);
}

}  // namespace spent
