#include "base/byte_search.h"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace spent {
namespace {

#if defined(__x86_64__)
[[gnu::target("avx2,popcnt")]] std::size_t count_byte_avx2(std::string_view text, char byte) {
  const __m256i wanted = _mm256_set1_epi8(byte);
  std::size_t count = 0;
  for (; text.size() >= sizeof wanted; text.remove_prefix(sizeof wanted)) {
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(text.data()));
    count +=
        __builtin_popcount(static_cast<unsigned>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, wanted))));
  }
  return count + count_byte_portable(text, byte);
}
#endif

}  // namespace

std::size_t count_byte_portable(std::string_view text, char byte) {
  // A block of fixed length, counted in a byte, is a loop that compilers turn into any processor's vectors.
  constexpr std::size_t kBlock = 128;
  std::size_t count = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    std::uint8_t in_block = 0;
    for (std::size_t at = 0; at < kBlock; ++at) in_block += text[at] == byte ? 1 : 0;
    count += in_block;
  }
  return count + static_cast<std::size_t>(std::ranges::count(text, byte));
}

std::size_t find_twice_portable(std::string_view text, char byte) {
  const std::array pair{byte, byte};
  return std::min(text.find(pair.data(), 0, pair.size()), text.size());
}

std::size_t find_twice(std::string_view text, char byte) {
  std::size_t from = 0;
#if defined(__SSE2__)
  for (; from + 33 <= text.size(); from += 32) {
    const char* const at = text.data() + from;
    const std::uint32_t bytes = matches_in_16(at, byte) | matches_in_16(at + 16, byte) << 16;
    const std::uint32_t next = bytes >> 1 | (at[32] == byte ? 1U << 31 : 0);
    if ((bytes & next) != 0) return from + std::countr_zero(bytes & next);
  }
#endif
  return from + find_twice_portable(text.substr(from), byte);
}

std::size_t common_suffix_size(std::string_view one, std::string_view other) {
  const std::size_t most = std::min(one.size(), other.size());
  std::size_t same = 0;
  const auto agree = [&](std::size_t step) {
    return same + step <= most &&
           std::memcmp(&one[one.size() - same - step], &other[other.size() - same - step], step) == 0;
  };
  while (agree(sizeof(std::uint64_t))) same += sizeof(std::uint64_t);
  while (agree(1)) ++same;
  return same;
}

std::size_t count_byte(std::string_view text, char byte) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return count_byte_avx2(text, byte);
#endif
  return count_byte_portable(text, byte);
}

}  // namespace spent
