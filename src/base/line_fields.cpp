#include "base/line_fields.h"

#include "base/byte_search.h"

namespace spent {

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
  LineFields line;
#if defined(__SSE2__)
  for (; line.size + 64 <= text.size() && line.count + kSpareFieldEnds <= ends.size(); line.size += 64) {
    std::uint64_t marks = 0;
    std::uint64_t low = 0;
#pragma GCC unroll 4
    for (int at = 0; at < 64; at += 16) {
      const __m128i bytes = load_16(text.data() + line.size + at);
      marks |= std::uint64_t{equal_bytes(bytes, _mm_set1_epi8(delimiter))} << at;
      low |= std::uint64_t{equal_bytes(_mm_subs_epu8(bytes, _mm_set1_epi8(' ')), _mm_setzero_si128())} << at;
    }
    std::uint64_t end = 0;  // The bit of the LF.
    for (low &= ~marks; low != 0 && end == 0; low &= low - 1) {
      if (text[line.size + std::countr_zero(low)] == '\n') {
        end = low & -low;
      } else {
        line.has_space = true;
      }
    }
    std::uint32_t* next = ends.data() + line.count;
    for (marks = (marks & (end - 1)) | end; marks != 0; marks &= marks - 1)
      *next++ = static_cast<std::uint32_t>(line.size) + __builtin_ctzll(marks);
    line.count = static_cast<std::size_t>(next - ends.data());
    if (end != 0) return {line.count, next[-1], line.has_space};
  }
#endif
  return find_field_ends_portable(text, delimiter, ends, line);
}

}  // namespace spent
