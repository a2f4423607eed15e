#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace spent {

/// A key with its quotes and colon, made at compile time. It has a fixed size, which is quicker to copy.
class JsonKey {
 public:
  consteval JsonKey(const char* name) {
    spelt_.at(size_++) = '"';
    while (*name != '\0') spelt_.at(size_++) = *name++;
    spelt_.at(size_++) = '"';
    spelt_.at(size_++) = ':';
  }
  constexpr std::string_view name() const { return {spelt_.data() + 1, size_ - 3}; }

 private:
  friend class JsonLines;
  std::array<char, 24> spelt_{};
  std::size_t size_ = 0;
};

/// A buffer of compact JSON, a value a line, for converting logs much faster than JsonWriter can. It copies
/// fixed keys and plain ASCII without escaping them, and can take back a record that proves unreadable.
/// Every value is followed by a comma, which closing removes, so there is no state to keep.
class JsonLines {
 public:
  std::string_view bytes() const { return {bytes_.data(), size_}; }
  std::size_t size() const { return size_; }
  /// Takes back all that was written since size() gave this.
  void truncate(std::size_t size) { size_ = size; }

  /// A literal, which needs no escaping.
  template <std::size_t kSize>
  [[gnu::always_inline]] JsonLines& key(const char (&name)[kSize]) {
    char* const start = room(kSize + 2);
    start[0] = '"';
    std::memcpy(start + 1, name, kSize - 1);
    std::memcpy(start + kSize, "\":", 2);
    size_ += kSize + 2;
    return *this;
  }
  [[gnu::always_inline]] JsonLines& key(const JsonKey& key) {
    std::memcpy(room(key.spelt_.size()), key.spelt_.data(), key.spelt_.size());
    size_ += key.size_;
    return *this;
  }
  /// A key from the input.
  JsonLines& foreign_key(std::string_view name) {
    text(name);
    bytes_[size_ - 1] = ':';
    return *this;
  }

  /// Bytes that are not UTF-8 are read as Latin-1.
  void text(std::string_view text);
  void text_or_null(std::string_view value) { value.empty() ? null() : text(value); }
  void null() { put("null,"); }
  void flag(bool value) { put(value ? "true," : "false,"); }
  void number(double value);
  void number(std::integral auto value) {
    constexpr std::size_t kLongest = 21;
    char* const start = room(kLongest);
    char* const end = std::to_chars(start, start + kLongest - 1, value).ptr;
    *end = ',';
    size_ += static_cast<std::size_t>(end - start) + 1;
  }
  template <class Number>
  [[gnu::always_inline]] void number(const std::optional<Number>& value) {
    value ? number(*value) : null();
  }

  JsonLines& begin_object() { return put("{"); }
  JsonLines& begin_array() { return put("["); }
  void end_object() { close("},"); }
  void end_array() { close("],"); }
  void end_line() { close("\n"); }

 private:
  void escaped(std::string_view text);

  [[gnu::always_inline]] char* room(std::size_t size) {
    if (bytes_.size() - size_ < size) grow(size);
    return bytes_.data() + size_;
  }
  void grow(std::size_t size);
  [[gnu::always_inline]] JsonLines& put(std::string_view bytes) {
    std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
    size_ += bytes.size();
    return *this;
  }
  [[gnu::always_inline]] void close(std::string_view mark) {
    if (bytes_[size_ - 1] == ',') --size_;
    put(mark);
  }

  std::string bytes_;
  std::size_t size_ = 0;
};

}  // namespace spent
