#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/short_text.h"
#include "base/string_pool.h"
#include "base/text.h"

namespace spent {

/// A StringPool for short texts that recur very often; the empty one is 0. A cache in front of the pool finds
/// most of them without hashing all their bytes.
class NamePool {
 public:
  /// The cache has 2^bits entries.
  explicit NamePool(int bits = 10) : bits_(bits), recent_(std::size_t{1} << bits) { pool_.intern(""); }

  /// Stores the text mended to UTF-8.
  [[gnu::always_inline]] std::uint32_t intern(std::string_view text) {
    return cached(text, [&] { return is_ascii(text) ? pool_.intern(text) : pool_.intern(to_utf8(text)); });
  }
  /// Stores it byte for byte. One pool takes either this or intern().
  [[gnu::always_inline]] std::uint32_t intern_bytes(std::string_view text) {
    return cached(text, [&] { return pool_.intern(text); });
  }

  std::string_view operator[](std::uint32_t number) const { return pool_[number]; }
  std::size_t size() const { return pool_.size(); }

 private:
  struct Recent {
    ShortText ends;
    std::uint32_t number = 0;
  };

  template <class LookUp>
  [[gnu::always_inline]] std::uint32_t cached(std::string_view text, LookUp look_up) {
    if (text.empty()) return 0;
    const ShortText ends(text);
    Recent& seen = recent_[ends.slot(bits_)];
    if (seen.ends != ends || (text.size() > ShortText::kWhole && pool_[seen.number] != text))
      seen = {ends, look_up()};
    return seen.number;
  }

  int bits_;
  StringPool pool_;
  std::vector<Recent> recent_;
};

}  // namespace spent
