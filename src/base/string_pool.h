#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>
#include <absl/strings/string_view.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace spent {

/// Debian's Abseil hashes a std::string_view with the standard library's much slower function.
struct TextHash {
  std::size_t operator()(std::string_view text) const {
    return absl::Hash<absl::string_view>()({text.data(), text.size()});
  }
};

/// 2^64 over the golden ratio: multiplying by it spreads a number's bits upwards.
constexpr std::uint64_t kHashMultiplier = 0x9E3779B97F4A7C15;

/// For keys that store their hash in a member `hash`, so that a growing table need not hash their texts
/// again.
struct StoredHash {
  std::size_t operator()(const auto& key) const { return key.hash * kHashMultiplier >> 16; }
};

/// Stores each distinct string once, byte for byte, and numbers them from 0 in order of arrival.
/// Views into it stay valid as it grows and when it is moved, and no two start at the same address.
class StringPool {
 public:
  /// A string not seen before gets the number size().
  std::uint32_t intern(std::string_view text);
  /// The stored copy of `text`, mended to UTF-8.
  std::string_view store_utf8(std::string_view text);

  std::string_view operator[](std::uint32_t index) const { return strings_[index]; }
  std::size_t size() const { return strings_.size(); }

 private:
  struct Key {
    std::string_view text;
    std::uint32_t hash;
    std::uint32_t number;

    bool operator==(const Key& other) const { return hash == other.hash && text == other.text; }
  };

  std::string_view copy(std::string_view text);

  std::vector<std::unique_ptr<char[]>> blocks_;
  std::span<char> room_;  ///< What is left of the last block.
  std::vector<std::string_view> strings_;
  absl::flat_hash_set<Key, StoredHash> index_;
};

}  // namespace spent
