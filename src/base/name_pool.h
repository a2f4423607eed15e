#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/short_text.h"
#include "base/string_pool.h"
#include "base/text.h"

namespace spent {

/// Numbers texts, mended to UTF-8; the empty one is 0. Naming is the part of reading that threads cannot
/// share, and names are short and recur, so a cache in front of the pool knows most by two machine words.
class NamePool {
 public:
  /// The cache has 2^bits entries.
  explicit NamePool(int bits) : bits_(bits), recent_(std::size_t{1} << bits) { pool_.intern(""); }

  [[gnu::always_inline]] std::uint32_t intern(std::string_view text) {
    if (text.empty()) return 0;
    const ShortText ends(text);
    Recent& seen = recent_[ends.slot(bits_)];
    if (seen.ends != ends || (text.size() > ShortText::kWhole && pool_[seen.number] != text))
      seen = {ends, is_ascii(text) ? pool_.intern(text) : pool_.intern(to_utf8(text))};
    return seen.number;
  }

  std::string_view operator[](std::uint32_t number) const { return pool_[number]; }
  std::size_t size() const { return pool_.size(); }

 private:
  struct Recent {
    ShortText ends;
    std::uint32_t number = 0;
  };

  int bits_;
  StringPool pool_;
  std::vector<Recent> recent_;
};

}  // namespace spent
