#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/string_pool.h"

namespace spent {

/// The key of NamePool's cache: a text's length, and its first and last eight bytes as machine words. Up to
/// kWhole bytes, equal keys mean equal texts.
class ShortText {
 public:
  static constexpr std::size_t kWhole = 16;

  ShortText() = default;
  /// Not empty.
  [[gnu::always_inline]] explicit ShortText(std::string_view text) : size_(text.size()) {
    if (size_ < 4) {
      first_ = byte(text, 0) | byte(text, size_ / 2) << 8 | byte(text, size_ - 1) << 16;
      return;
    }
    // Four pieces, which may overlap, cover any length from 4 to 16 without a branch.
    const std::size_t inward = std::min<std::size_t>(size_ - 4, 4);
    first_ = four_bytes(text, 0) | four_bytes(text, inward) << 32;
    last_ = four_bytes(text, size_ - 4) | four_bytes(text, size_ - 4 - inward) << 32;
  }

  /// Below 2^bits.
  std::size_t slot(int bits) const {
    return (std::rotl(first_ * kHashMultiplier, 32) ^ last_) * kHashMultiplier >> (64 - bits);
  }
  bool operator==(const ShortText& other) const {
    return ((first_ ^ other.first_) | (last_ ^ other.last_) | (size_ ^ other.size_)) == 0;
  }

 private:
  static std::uint64_t byte(std::string_view text, std::size_t at) {
    return static_cast<unsigned char>(text[at]);
  }
  static std::uint64_t four_bytes(std::string_view text, std::size_t at) {
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, text.data() + at, sizeof bytes);
    return bytes;
  }

  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;
  std::size_t size_ = 0;
};

}  // namespace spent
