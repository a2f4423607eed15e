#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "base/string_pool.h"
#include "base/text.h"
#include "jobs/job.h"

namespace spent::jobs {

/// 2^64 over the golden ratio: multiplying by it spreads a number's bits upwards.
constexpr std::uint64_t kHashMultiplier = 0x9E3779B97F4A7C15;

/// Numbers texts, mended to UTF-8. Naming is the part of reading that threads cannot share, and a log's
/// names are short and recur, so a cache in front of the pool knows most by two machine words.
class NamePool {
 public:
  NamePool() { pool_.intern(""); }

  [[gnu::always_inline]] Name intern(std::string_view text) {
    if (text.empty()) return Name::unknown;
    const Ends ends = text.size() >= 8   ? ends_of<std::uint64_t>(text)
                      : text.size() >= 4 ? ends_of<std::uint32_t>(text)
                      : text.size() >= 2 ? ends_of<std::uint16_t>(text)
                                         : ends_of<std::uint8_t>(text);
    const std::uint64_t hash = (std::rotl(ends.first * kHashMultiplier, 32) ^ ends.last) * kHashMultiplier;
    Recent& seen = recent_[hash >> (64 - kRecentBits)];
    if (seen.ends == ends && seen.size == text.size() &&
        (text.size() <= sizeof ends || (*this)[seen.name] == text)) {
      return seen.name;
    }
    const Name name{is_ascii(text) ? pool_.intern(text) : pool_.intern(to_utf8(text))};
    seen = {ends, static_cast<std::uint32_t>(text.size()), name};
    return name;
  }

  std::string_view operator[](Name name) const { return pool_[static_cast<std::uint32_t>(name)]; }
  std::size_t size() const { return pool_.size(); }

 private:
  static constexpr int kRecentBits = 13;

  /// A text's first and last bytes, which may overlap.
  struct Ends {
    std::uint64_t first = 0;
    std::uint64_t last = 0;

    bool operator==(const Ends&) const = default;
  };
  struct Recent {
    Ends ends;
    std::uint32_t size = 0;
    Name name{};
  };

  template <class Word>
  static Ends ends_of(std::string_view text) {
    Word first = 0;
    Word last = 0;
    std::memcpy(&first, text.data(), sizeof first);
    std::memcpy(&last, text.data() + text.size() - sizeof last, sizeof last);
    return {first, last};
  }

  StringPool pool_;
  std::vector<Recent> recent_{std::size_t{1} << kRecentBits};
};

}  // namespace spent::jobs
