#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace spent {

/// Debian's Abseil hashes a std::string_view with the standard library's much slower function.
struct TextHash {
  std::size_t operator()(std::string_view text) const {
    return absl::Hash<absl::string_view>()({text.data(), text.size()});
  }
};

/// Stores each distinct string once, byte for byte, and numbers them from 0 in order of arrival.
/// Views into it stay valid as it grows and when it is moved.
class StringPool {
 public:
  StringPool() = default;
  StringPool(StringPool&&) = default;  // NOLINT(performance-noexcept-move-constructor): a deque allocates.
  StringPool& operator=(StringPool&&) = default;

  /// A string not seen before gets the number size().
  std::uint32_t intern(std::string_view text);
  /// The stored copy of `text`, mended to UTF-8.
  std::string_view store_utf8(std::string_view text);

  std::string_view operator[](std::uint32_t index) const { return strings_[index]; }
  std::size_t size() const { return strings_.size(); }

 private:
  std::deque<std::string> strings_;
  absl::flat_hash_map<std::string_view, std::uint32_t, TextHash> index_;
};

}  // namespace spent
